package broker

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/json"
	"encoding/pem"
	"errors"
	"fmt"
	"maps"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"github.com/nats-io/nkeys"

	"elicit/internal/fault"
	"elicit/internal/private"
)

// The files that WriteCredentials makes.
const (
	serverFile      = "server.json"
	coordinatorFile = "coordinator.json"
	workerFile      = "worker.json"
	natsConfigFile  = "nats-server.conf"
	natsKeyFile     = "nats-server.pem"
	authorityFile   = "authority.pem"
)

const validity = 5 * 365 * 24 * time.Hour

var hostName = regexp.MustCompile(`^(\*\.)?[\w-]+(\.[\w-]+)*$`)

// A CredentialsFile is one file that WriteCredentials made, and whom it is for.
type CredentialsFile struct {
	Path string
	For  string

	content []byte
}

// WriteCredentials makes keys for every role, and a certificate for a broker that clients reach by
// the given names or addresses, or on loopback. It replaces no file.
func WriteCredentials(dir string, hosts []string) ([]CredentialsFile, error) {
	files, err := issue(dir, hosts)
	if err != nil {
		return nil, err
	}
	for _, f := range files {
		if _, err := os.Lstat(f.Path); err == nil {
			return nil, fault.Inputf("%s already exists", f.Path).
				WithHint("name a new folder: new credentials do not work with old ones")
		}
	}
	if err := private.MkdirAll(dir); err != nil {
		return nil, fault.Inputf("cannot make the folder: %v", err)
	}
	for _, f := range files {
		if err := private.WriteFile(f.Path, f.content); err != nil {
			return nil, err
		}
	}
	return files, nil
}

func issue(dir string, hosts []string) ([]CredentialsFile, error) {
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	authority, certificate, err := newCertificates(hosts)
	if err != nil {
		return nil, err
	}
	broker := &serverCredentials{Certificate: string(certificate), Users: map[identity]string{}}
	seeds := map[identity]string{}
	for _, id := range []identity{asControl, asDispatcher, asWorker} {
		if seeds[id], broker.Users[id], err = newUser(); err != nil {
			return nil, err
		}
	}
	role := func(server *serverCredentials, ids ...identity) []byte {
		c := credentials{Format: credentialsFormat, Authority: string(authority), Seeds: maps.Clone(seeds), Server: server}
		maps.DeleteFunc(c.Seeds, func(id identity, _ string) bool { return !slices.Contains(ids, id) })
		text, _ := json.MarshalIndent(c, "", "  ") // Strings always encode.
		return append(text, '\n')
	}
	in := func(name string) string { return filepath.Join(dir, name) }
	return []CredentialsFile{
		{in(serverFile), "elicit serve, with its own broker", role(broker, asControl, asDispatcher)},
		{in(coordinatorFile), "learn, serve and the other commands, with --nats", role(nil, asControl, asDispatcher)},
		{in(workerFile), "elicit worker", role(nil, asWorker)},
		{in(natsConfigFile), "outside nats-servers: accounts, TLS and syncing", natsConfig(absolute, broker)},
		{in(natsKeyFile), "outside nats-servers: certificate and key", certificate},
		{in(authorityFile), "outside nats-servers: to verify each other", authority},
	}, nil
}

func natsConfig(dir string, broker *serverCredentials) []byte {
	return fmt.Appendf(nil, `# For nats-server -c, or to include in a configuration of your own.
jetstream {
  # An answer must be on the disk before it is acknowledged.
  sync_interval: always
}
max_payload: %d
tls {
  cert_file: %[2]q
  key_file: %[2]q
}
%s`, maxPayload, filepath.Join(dir, natsKeyFile), accounts(broker.login))
}

func newUser() (seed, public string, err error) {
	key, err := nkeys.CreateUser()
	if err != nil {
		return "", "", err
	}
	secret, err := key.Seed()
	if err != nil {
		return "", "", err
	}
	public, err = key.PublicKey()
	return string(secret), public, err
}

// newCertificates returns, in PEM, an authority's certificate, and a broker's with its key.
// The authority's key is thrown away, so that it can vouch for nobody else.
func newCertificates(hosts []string) (authorityPEM, brokerPEM []byte, err error) {
	from := time.Now().Add(-time.Hour) // Clocks differ.
	authority := &x509.Certificate{
		Subject: pkix.Name{CommonName: "Elicit authority"}, NotBefore: from, NotAfter: from.Add(validity),
		IsCA: true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign,
	}
	broker := &x509.Certificate{
		Subject: pkix.Name{CommonName: "Elicit broker"}, NotBefore: from, NotAfter: from.Add(validity),
		KeyUsage: x509.KeyUsageDigitalSignature,
		// The servers of a cluster are each other's clients.
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth, x509.ExtKeyUsageClientAuth},
	}
	if err := addHosts(broker, append([]string{"localhost", "127.0.0.1", "::1"}, hosts...)); err != nil {
		return nil, nil, err
	}
	authorityKey, err1 := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	brokerKey, err2 := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err := errors.Join(err1, err2); err != nil {
		return nil, nil, err
	}
	authorityDER, err1 := x509.CreateCertificate(rand.Reader, authority, authority, authorityKey.Public(), authorityKey)
	brokerDER, err2 := x509.CreateCertificate(rand.Reader, broker, authority, brokerKey.Public(), authorityKey)
	keyDER, err3 := x509.MarshalPKCS8PrivateKey(brokerKey)
	block := func(kind string, der []byte) []byte { return pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der}) }
	return block("CERTIFICATE", authorityDER),
		append(block("CERTIFICATE", brokerDER), block("PRIVATE KEY", keyDER)...),
		errors.Join(err1, err2, err3)
}

func addHosts(certificate *x509.Certificate, hosts []string) error {
	for _, host := range hosts {
		if ip := net.ParseIP(host); ip != nil {
			certificate.IPAddresses = append(certificate.IPAddresses, ip)
			continue
		}
		if !hostName.MatchString(host) {
			return fault.Inputf("%q is not a host's name or address", Redact(host)).
				WithHint("leave out the scheme and the port, as in --host broker.example.org")
		}
		certificate.DNSNames = append(certificate.DNSNames, host)
	}
	return nil
}
