package web

import (
	"cmp"
	"encoding/json"
	"io"
	"net/http"
	"strings"

	"elicit/events"
	"elicit/internal/audit"
	"elicit/internal/lists"
	"elicit/internal/ui/html"
	"elicit/internal/ui/report"
	"elicit/internal/ui/words"
)

// A download is a file that is made from a session's log as it stands, or from what the audit makes of it.
type download struct {
	File, Label string
	// only is the subject that it is for, if not both.
	only  events.Subject
	write func(*request, io.Writer) error
}

var downloads = []download{
	{"rules.txt", "Rules in words", events.Constraints, audited(writeRules)},
	{"network.txt", "Result", "", audited(func(w io.Writer, r *audit.Result) error { return r.WriteNetwork(w, false) })},
	{"network.xml", "XML", events.Preferences, audited(func(w io.Writer, r *audit.Result) error { return r.WriteNetwork(w, true) })},
	{"model.txt", "Model", events.Constraints, audited(func(w io.Writer, r *audit.Result) error { return r.WriteModel(w) })},
	{problemJSON, "Problem", "", (*request).writeProblem},
	{"picture.svg", "Picture", "", audited(html.Draw)},
	{"report.html", "Audit report", "", (*request).writeReport},
	{"log.jsonl", "Log", "", func(v *request, w io.Writer) error { return events.Write(w, v.journal.Read(v.r.Context(), v.session)) }},
}

const problemJSON = "problem.json"

func downloadsOf(start events.Started) []download {
	return lists.Filter(downloads, func(d download) bool {
		return cmp.Or(d.only, start.Subject) == start.Subject && (d.File != problemJSON || start.Problem != nil)
	})
}

func (v *request) download() error {
	for _, d := range downloadsOf(v.started()) {
		if d.File == v.r.PathValue("file") {
			return v.attach(d.File, func(w io.Writer) error { return d.write(v, w) })
		}
	}
	return &refusal{Status: http.StatusNotFound, Message: "This session has no such file."}
}

func audited(write func(io.Writer, *audit.Result) error) func(*request, io.Writer) error {
	return func(v *request, w io.Writer) error {
		result, err := v.audit(v.r.Context())
		if err != nil {
			return err
		}
		return write(w, result)
	}
}

func writeRules(w io.Writer, result *audit.Result) error {
	c, heading := result.Constraints, "The rules:"
	if result.Status != events.Converged {
		heading = "The rules that are certain so far. There may be more:"
	}
	rules := words.Style(words.Sentences).Learned(c.Problem, c.Network, c.Implied())
	_, err := io.WriteString(w, strings.Join(append([]string{heading}, rules...), "\n- ")+"\n")
	return err
}

func (v *request) writeProblem(w io.Writer) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(v.started().Problem)
}

func (v *request) writeReport(w io.Writer) error {
	var log []events.Record
	for record, err := range v.journal.Read(v.r.Context(), v.session) {
		if err != nil {
			return err
		}
		log = append(log, record)
	}
	return report.Write(w, log)
}
