//go:build integration

package web_test

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"
)

// A firefox is driven over Marionette, its own protocol: JSON arrays, each after its length and a colon.
type firefox struct {
	t    *testing.T
	conn *bufio.ReadWriter
}

// newFirefox starts a browser that can look up no name, and so reaches only the loopback.
func newFirefox(t *testing.T, downloads string) firefox {
	t.Helper()
	profile := t.TempDir()
	var settings []byte
	for name, value := range map[string]any{
		"marionette.port": 0, "network.dns.disabled": true, "network.connectivity-service.enabled": false,
		"browser.download.folderList": 2, "browser.download.dir": downloads, "browser.download.alwaysOpenPanel": false,
	} {
		settings = fmt.Appendf(settings, "user_pref(%q, %#v);\n", name, value)
	}
	must(0, os.WriteFile(filepath.Join(profile, "user.js"), settings, 0o600))(t)
	process := exec.Command("firefox-esr", "--headless", "--marionette", "--no-remote", "--profile", profile)
	process.Env = append(os.Environ(), "HOME="+profile)
	must(0, process.Start())(t)
	var port []byte
	for deadline := time.Now().Add(2 * patience); len(port) == 0 && time.Now().Before(deadline); time.Sleep(100 * time.Millisecond) {
		port, _ = os.ReadFile(filepath.Join(profile, "MarionetteActivePort")) // It is written once the port is open.
	}
	f := firefox{t: t}
	t.Cleanup(func() {
		if f.conn == nil || f.call("Marionette:Quit", struct{}{}, nil) != nil {
			_ = process.Process.Kill()
		}
		_ = process.Wait()
	})
	conn := must(net.Dial("tcp", "127.0.0.1:"+string(port)))(t)
	f.conn = bufio.NewReadWriter(bufio.NewReader(conn), bufio.NewWriter(conn))
	must(f.receive())(t) // Its greeting.
	must(0, f.call("WebDriver:NewSession", struct{}{}, nil))(t)
	return f
}

func (f firefox) receive() ([]byte, error) {
	var length int
	if _, err := fmt.Fscanf(f.conn, "%d:", &length); err != nil {
		return nil, err
	}
	message := make([]byte, length)
	_, err := io.ReadFull(f.conn, message)
	return message, err
}

func (f firefox) call(command string, parameters, value any) error {
	message := must(json.Marshal([]any{0, 1, command, parameters}))(f.t)
	fmt.Fprintf(f.conn, "%d:%s", len(message), message)
	if err := f.conn.Flush(); err != nil {
		return err
	}
	message, err := f.receive()
	if err != nil {
		return err
	}
	var failure struct{ Message string }
	if err := json.Unmarshal(message, &[]any{new(int), new(int), &failure, &struct{ Value any }{value}}); err != nil || failure.Message == "" {
		return err
	}
	return errors.New(failure.Message)
}

func (f firefox) on(selector, command, text string) {
	f.t.Helper()
	var element map[string]string
	must(0, f.call("WebDriver:FindElement", map[string]any{"using": "css selector", "value": selector}, &element))(f.t)
	for _, id := range element {
		must(0, f.call(command, map[string]any{"id": id, "text": text}, nil))(f.t)
	}
}

func (f firefox) open(link string) {
	must(0, f.call("WebDriver:Navigate", map[string]any{"url": link}, nil))(f.t)
}

func (f firefox) script(expression string) (value string, err error) {
	return value, f.call("WebDriver:ExecuteScript", map[string]any{"script": "return " + expression, "args": []any{}}, &value)
}

func (f firefox) point(selector string)          { f.on(selector, "WebDriver:ElementClick", "") }
func (f firefox) typeInto(selector, text string) { f.on(selector, "WebDriver:ElementSendKeys", text) }
func (f firefox) choose(selector, path string)   { f.typeInto(selector, path) }
func (firefox) look(string)                      {}
