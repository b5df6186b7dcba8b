//go:build integration && unix

package faults

import (
	"fmt"
	"net"
	"sync"
	"sync/atomic"
	"testing"
)

// A link is a TCP proxy that can be cut. As with a real cable, neither end is told.
type link struct {
	address string
	down    atomic.Bool

	mu    sync.Mutex
	conns []net.Conn
}

func newLink(t *testing.T, target string) *link {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	l := &link{address: listener.Addr().String()}
	t.Cleanup(func() { listener.Close(); l.mend() })
	go func() {
		for {
			near, err := listener.Accept()
			if err != nil {
				return
			}
			go l.connect(near, target)
		}
	}()
	return l
}

func (l *link) connect(near net.Conn, target string) {
	if l.down.Load() {
		near.Close()
		return
	}
	far, err := net.Dial("tcp", target)
	if err != nil {
		near.Close()
		return
	}
	l.mu.Lock()
	l.conns = append(l.conns, near, far)
	l.mu.Unlock()
	go l.carry(near, far)
	l.carry(far, near)
}

func (l *link) carry(from, to net.Conn) {
	for buffer := make([]byte, 32<<10); ; {
		n, err := from.Read(buffer)
		if l.down.Load() {
			return
		}
		if _, failed := to.Write(buffer[:n]); err != nil || failed != nil {
			to.Close()
			return
		}
	}
}

// mend lets new connections through. The old ones have lost bytes, and are reset.
func (l *link) mend() {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, conn := range l.conns {
		conn.Close()
	}
	l.conns = nil
	l.down.Store(false)
}

// ports counts through a range that the system does not hand out, so that a server can be restarted on its own.
var ports atomic.Int32

func freeAddress() string {
	for {
		address := fmt.Sprintf("127.0.0.1:%d", 21000+ports.Add(1)%10000)
		if listener, err := net.Listen("tcp", address); err == nil {
			listener.Close()
			return address
		}
	}
}
