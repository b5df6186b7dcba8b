// Package brokertest gives tests a real broker that lasts as long as they do.
package brokertest

import (
	"testing"

	"elicit/internal/broker"
)

// Open starts an embedded broker on a fresh folder, with no port.
func Open(t testing.TB) *broker.Conn {
	t.Helper()
	return With(t, broker.Options{Data: t.TempDir()})
}

// Listen is Open with a loopback port, to which the connection's URL leads.
func Listen(t testing.TB) *broker.Conn {
	t.Helper()
	return With(t, broker.Options{Data: t.TempDir(), Listen: "127.0.0.1:0"})
}

// With opens a connection with the given options.
func With(t testing.TB, opts broker.Options) *broker.Conn {
	t.Helper()
	conn, err := broker.Open(t.Context(), opts)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(conn.Close)
	return conn
}
