package web

import (
	"encoding/json"
	"io"
	"net/http"
	"slices"
	"strings"

	"elicit/events"
	"elicit/internal/audit"
	"elicit/internal/session"
	"elicit/internal/ui/html"
	"elicit/internal/ui/report"
	"elicit/internal/ui/words"
)

// A download is a file that is made from a session's log as it stands.
type download struct {
	File, Label string
	write       func(*request, io.Writer) error
}

func downloadsOf(start events.Started) []download {
	downloads := []download{{"network.txt", "Result", audited(func(w io.Writer, r *audit.Result) error { return r.WriteNetwork(w, false) })}}
	if start.Subject == events.Preferences {
		downloads = append(downloads, download{"network.xml", "XML", audited(func(w io.Writer, r *audit.Result) error { return r.WriteNetwork(w, true) })})
	} else {
		downloads = append(downloads, download{"model.txt", "Model", audited(func(w io.Writer, r *audit.Result) error { return r.WriteModel(w) })})
	}
	if start.Subject == events.Constraints {
		downloads = slices.Insert(downloads, 0, download{"rules.txt", "Rules in words", audited(writeRules)})
	}
	if start.Problem != nil {
		downloads = append(downloads, download{"problem.json", "Problem", func(_ *request, w io.Writer) error {
			encoder := json.NewEncoder(w)
			encoder.SetEscapeHTML(false)
			encoder.SetIndent("", "  ")
			return encoder.Encode(start.Problem)
		}})
	}
	return append(downloads,
		download{"picture.svg", "Picture", audited(writePicture)},
		download{"report.html", "Audit report", writeReport},
		download{"log.jsonl", "Log", func(v *request, w io.Writer) error { return events.Write(w, v.journal.Read(v.r.Context(), v.session)) }},
	)
}

func audited(write func(io.Writer, *audit.Result) error) func(*request, io.Writer) error {
	return func(v *request, w io.Writer) error {
		checked, err := session.Audit(v.journal.Read(v.r.Context(), v.session), nil)
		if err != nil {
			return err
		}
		result, err := checked.Result()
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
	_, err := io.WriteString(w, strings.Join(append([]string{heading}, words.Sentences(c.Problem, c.Network)...), "\n- ")+"\n")
	return err
}

func writePicture(w io.Writer, result *audit.Result) error {
	svg, err := html.Draw(result)
	if err == nil {
		_, err = io.WriteString(w, svg)
	}
	return err
}

func writeReport(v *request, w io.Writer) error {
	var log []events.Record
	for record, err := range v.journal.Read(v.r.Context(), v.session) {
		if err != nil {
			return err
		}
		log = append(log, record)
	}
	return report.Write(w, log)
}

func (v *request) download() error {
	downloads := downloadsOf(v.start())
	i := slices.IndexFunc(downloads, func(d download) bool { return d.File == v.r.PathValue("file") })
	if i < 0 {
		return &refusal{Status: http.StatusNotFound, Message: "This session has no such file."}
	}
	return attach(v.w, v.session+"-"+downloads[i].File, func(w io.Writer) error { return downloads[i].write(v, w) })
}
