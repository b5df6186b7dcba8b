package broker

import (
	"io"
	"net"
	"os"
	"path/filepath"

	"github.com/nats-io/nats.go"
)

// A bridge lets other processes of the same user reach an embedded broker, through a Unix socket.
type bridge struct {
	listener net.Listener
	path     string
	// elsewhere is the temporary folder that holds the socket, if path only links to it.
	elsewhere string
}

func openBridge(path string, broker nats.InProcessConnProvider) (*bridge, error) {
	b := &bridge{path: path}
	if err := b.listen(); err != nil {
		b.close()
		return nil, err
	}
	go func() {
		for {
			guest, err := b.listener.Accept()
			if err != nil {
				return
			}
			go relay(guest, broker)
		}
	}()
	return b, nil
}

func (b *bridge) listen() (err error) {
	if err := unlessAbsent(os.Remove(b.path)); err != nil {
		return err
	}
	if b.listener, err = net.Listen("unix", b.path); err == nil {
		return nil
	}
	// A socket's path is limited to about 100 bytes, and some file systems hold no sockets.
	if b.elsewhere, err = os.MkdirTemp("", "elicit"); err != nil {
		return err
	}
	socket := filepath.Join(b.elsewhere, "socket")
	if b.listener, err = net.Listen("unix", socket); err != nil {
		return err
	}
	return os.Symlink(socket, b.path)
}

// close ignores failures, since the next owner clears what is left.
func (b *bridge) close() {
	if b.listener != nil {
		_ = b.listener.Close()
	}
	if b.elsewhere != "" {
		_ = os.Remove(b.path)
		_ = os.RemoveAll(b.elsewhere)
	}
}

func dialBridge(path string) (net.Conn, error) {
	if target, err := os.Readlink(path); err == nil {
		path = target
	}
	return net.Dial("unix", path)
}

// relay copies both ways until either side hangs up.
func relay(guest net.Conn, broker nats.InProcessConnProvider) {
	host, err := broker.InProcessConn()
	if err != nil {
		_ = guest.Close()
		return
	}
	pump := func(to, from net.Conn) {
		_, _ = io.Copy(to, from)
		_ = to.Close()
	}
	go pump(host, guest)
	pump(guest, host)
}
