// Package html renders views and results as the HTML that the web page and the audit report share.
package html

import (
	"embed"
	"html/template"
	"io/fs"
	"sync"
	"time"

	"elicit/internal/ui/words"
)

// Style is the style sheet for this package's templates.
//
//go:embed view.css
var Style string

// Files has the templates, and the style sheet as view.css.
//
//go:embed *.html view.css
var Files embed.FS

// Templates returns a function that parses the given templates on first use, together with the shared
// ones: "question", "said" and "network". Commands that show no HTML then pay nothing at start-up.
func Templates(own fs.FS, pattern string) func() *template.Template {
	return sync.OnceValue(func() *template.Template {
		shared := template.New("").Funcs(template.FuncMap{
			"count":   words.Count[int],
			"capital": words.Capital,
			"day":     words.Day,
			"next":    func(i int) int { return i + 1 },
			"moment":  func(t time.Time) string { return t.UTC().Format("2006-01-02 15:04:05 UTC") },
		})
		return template.Must(template.Must(shared.ParseFS(Files, "*.html")).ParseFS(own, pattern))
	})
}
