package broker

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"fmt"
	"os"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nkeys"

	"elicit/internal/fault"
)

const credentialsFormat = 1

// credentials are one role's file. Clients prove who they are by signing, so no secret is ever sent.
type credentials struct {
	Format int `json:"format"`
	// Authority is the certificate, in PEM, that signed the broker's.
	Authority string `json:"authority"`
	// Seeds are the private keys of the role's identities.
	Seeds  map[identity]string `json:"seeds"`
	Server *serverCredentials  `json:"server,omitempty"`

	path string
}

// serverCredentials are what a broker needs.
type serverCredentials struct {
	// Certificate holds the broker's certificate and its private key, in PEM.
	Certificate string `json:"certificate"`
	// Users are the public keys of all identities.
	Users map[identity]string `json:"users"`
}

func (s *serverCredentials) login(id identity) string { return fmt.Sprintf("nkey: %q", s.Users[id]) }

// readCredentials returns nil for no path.
func readCredentials(path string) (*credentials, error) {
	if path == "" {
		return nil, nil
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, fault.Inputf("cannot read the credentials: %v", err).
			WithHint("name one of the .json files that `elicit credentials` makes")
	}
	c := &credentials{path: path}
	if json.Unmarshal(text, c) != nil || c.Format < 1 {
		return nil, c.invalid()
	}
	if c.Format > credentialsFormat {
		return nil, fault.Inputf("the credentials have format %d, and this release reads format %d", c.Format, credentialsFormat).
			At(path, 0).WithHint("upgrade elicit")
	}
	return c, nil
}

// invalid gives no detail, which might quote a secret.
func (c *credentials) invalid() error {
	return fault.Inputf("this is not a file of credentials, or it is damaged").At(c.path, 0).
		WithHint("name one of the .json files that `elicit credentials` makes")
}

func (c *credentials) clientOptions(id identity) ([]nats.Option, error) {
	seed, granted := c.Seeds[id]
	if !granted {
		return nil, fault.Inputf("these credentials are for another role").At(c.path, 0).
			WithHint("`elicit worker` takes %s, and the other commands take %s", workerFile, coordinatorFile)
	}
	key, err := nkeys.FromSeed([]byte(seed))
	if err != nil {
		return nil, c.invalid()
	}
	public, err := key.PublicKey()
	roots := x509.NewCertPool()
	if err != nil || !roots.AppendCertsFromPEM([]byte(c.Authority)) {
		return nil, c.invalid()
	}
	return []nats.Option{
		nats.Secure(&tls.Config{RootCAs: roots, MinVersion: tls.VersionTLS13}),
		nats.Nkey(public, key.Sign),
	}, nil
}

// ServerTLS returns the broker's certificate from a file of credentials, for serving HTTPS beside it.
func ServerTLS(path string) (*tls.Config, error) {
	c, err := readCredentials(path)
	if err != nil {
		return nil, err
	}
	return c.serverTLS()
}

func (c *credentials) serverTLS() (*tls.Config, error) {
	if c == nil {
		return nil, fault.Inputf("listening beyond this machine needs credentials and TLS").
			WithHint("make both with `elicit credentials DIR --host NAME` and pass --credentials DIR/%s, or listen on 127.0.0.1", serverFile)
	}
	if c.Server == nil {
		return nil, fault.Inputf("these credentials hold no certificate to listen with").At(c.path, 0).
			WithHint("pass the %s that was made with them", serverFile)
	}
	both := []byte(c.Server.Certificate)
	certificate, err := tls.X509KeyPair(both, both)
	if err != nil {
		return nil, c.invalid()
	}
	return &tls.Config{Certificates: []tls.Certificate{certificate}, MinVersion: tls.VersionTLS13}, nil
}
