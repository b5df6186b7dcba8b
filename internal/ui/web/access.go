package web

import (
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"slices"
	"strings"

	"elicit/events/journal"
	"elicit/internal/private"
)

const (
	// MinSecret is the fewest bytes in the secret that signs links.
	MinSecret      = 16
	signatureBytes = 16

	contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
		"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)

// LoadSecret reads the secret in a file. If there is no such file, it makes one that only its owner can read.
func LoadSecret(path string) ([]byte, error) {
	secret, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		secret = []byte(rand.Text())
		err = private.WriteFile(path, secret)
	}
	return secret, err
}

// HomePath is the path of the front page, which opens every session and starts new ones.
func (s *Server) HomePath() string { return "/home/" + s.token("home", "") + "/" }

// SessionPath is the path of a page that opens one session, and no later one of the same name.
func (s *Server) SessionPath(ctx context.Context, session string) (string, error) {
	summary, err := s.journal.Stat(ctx, session)
	return s.pathOf(summary), err
}

func (s *Server) pathOf(session journal.Summary) string {
	return "/s/" + s.token(fmt.Sprint("session ", session.Started.UnixNano()), session.Session) + "/"
}

// token is a signature followed by the name that it signs.
func (s *Server) token(purpose, name string) string {
	mac := hmac.New(sha256.New, s.secret)
	mac.Write([]byte(purpose + "\n" + name))
	return base64.RawURLEncoding.EncodeToString(append(mac.Sum(nil)[:signatureBytes], name...))
}

var errNoAccess = &refusal{http.StatusForbidden, "This link does not open anything here.",
	"Its session may have been deleted. Use the whole link, or ask whoever shared it for a new one."}

// admit returns the session that a path opens. A forged token and a missing session look alike.
func (s *Server) admit(ctx context.Context, path string) (session journal.Summary, err error) {
	signed, err := base64.RawURLEncoding.DecodeString(strings.Trim(strings.TrimPrefix(path, "/s"), "/"))
	name := string(signed[min(len(signed), signatureBytes):])
	if err != nil || journal.CheckName(name) != nil {
		return session, errNoAccess
	}
	session, err = s.journal.Stat(ctx, name)
	if _, missing := errors.AsType[*journal.NotFoundError](err); missing || err == nil && !hmac.Equal([]byte(path), []byte(s.pathOf(session))) {
		return session, errNoAccess
	}
	return session, err
}

// guard closes the page to other sites: they cannot post to it, frame it, learn its links, or reach it under their own name.
func (s *Server) guard(next http.Handler) http.Handler {
	next = http.NewCrossOriginProtection().Handler(next)
	return s.handle(func(v *request) error {
		header := v.w.Header()
		header.Set("Content-Security-Policy", contentPolicy)
		header.Set("Cross-Origin-Opener-Policy", "same-origin")
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set("Referrer-Policy", "same-origin")
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Cache-Control", "no-store")
		if host := (&url.URL{Host: v.r.Host}).Hostname(); !s.answersTo(host) {
			return &refusal{http.StatusMisdirectedRequest, fmt.Sprintf("This server does not answer to the name %q.", host),
				"Use the link that Elicit printed. Whoever runs it can give it this address as its URL."}
		}
		next.ServeHTTP(v.w, v.r)
		return nil
	})
}

// answersTo allows any numeric address, since another site can point only a name of its own at this server.
func (s *Server) answersTo(host string) bool {
	_, err := netip.ParseAddr(host)
	return err == nil || slices.ContainsFunc(s.hosts, func(name string) bool { return strings.EqualFold(name, host) })
}
