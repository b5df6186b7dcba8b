package table

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"elicit/internal/fault"
)

const tableHint = "give a table, as .xlsx or CSV"

// refuseBinary names a file that is neither text nor an .xlsx workbook.
func refuseBinary(data []byte) *fault.Input {
	switch kind := http.DetectContentType(data); {
	case bytes.HasPrefix(data, []byte("\xd0\xcf\x11\xe0")):
		return fault.Inputf("this is an .xls workbook, or one with a password").WithHint("save it as .xlsx with no password, or as CSV")
	case kind == "application/pdf":
		return fault.Inputf("this is a PDF, not a table").WithHint("give the spreadsheet that it was printed from, as .xlsx or CSV")
	case kind == "application/zip":
		return refuseArchive(data)
	case kind == "application/x-gzip":
		return fault.Inputf("this is a compressed file, not a table").WithHint("unpack it first")
	case strings.HasPrefix(kind, "image/") && bytes.ContainsRune(data, 0): // A bitmap's mark is only the letters BM.
		return fault.Inputf("this is a picture, not a table").WithHint(tableHint)
	}
	return nil
}

func refuseArchive(data []byte) *fault.Input {
	archive, _ := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	has := func(name string) bool {
		return slices.ContainsFunc(archive.File, func(f *zip.File) bool { return strings.HasPrefix(f.Name, name) })
	}
	switch {
	case archive == nil || has("xl") && !has("xl/workbook.bin"):
		return nil // The workbook's reader says what is wrong with it.
	case has("xl"), has("Index"), bytes.Contains(data[:min(len(data), 128)], []byte("opendocument.spreadsheet")):
		return fault.Inputf("this is a spreadsheet in another format than .xlsx, such as .ods").WithHint("save it as .xlsx or as CSV")
	case has("word"), has("ppt"), has("content.xml"):
		return fault.Inputf("this is a document, not a table").WithHint("copy its table into a spreadsheet, and save that as .xlsx or CSV")
	}
	return fault.Inputf("this is a zip archive, not a table").WithHint("unpack it, and " + tableHint)
}

var (
	yamlLine = regexp.MustCompile(`^\s*(- |(- )?[\w"' -]+:( |$)|---$)`)
	// A table's separators have a value right after them, and a sentence's commas a space.
	tightSeparator = regexp.MustCompile(`[,;|]\S|\S\t|\t$`)
)

// refuseText names text that is no table, by its first lines.
func refuseText(content string) *fault.Input {
	const sampled, wordsInClause = 50, 3
	var lines, yaml, prose, cut int
	for line := range strings.Lines(content[:min(len(content), 1<<20)]) {
		if line = strings.Trim(line, " \n"); line == "" || strings.HasPrefix(line, "#") {
			continue
		}
		switch lines++; {
		case tightSeparator.MatchString(line):
			cut++
		case yamlLine.MatchString(line):
			yaml++
		case len(strings.Fields(line)) >= wordsInClause*(1+strings.Count(line, ",")+strings.Count(line, ";")+strings.Count(line, "|")):
			prose++
		}
		if lines == sampled {
			break
		}
	}
	trimmed := strings.TrimSpace(content)
	switch {
	case strings.HasPrefix(trimmed, "<") && strings.HasSuffix(trimmed, ">") && strings.Contains(trimmed, "</"):
		if strings.HasPrefix(http.DetectContentType([]byte(trimmed[:min(len(trimmed), 512)])), "text/html") && !strings.HasPrefix(trimmed, "<!--") {
			return fault.Inputf("this is an HTML page, not a table").WithHint("open it in a spreadsheet, and save that as .xlsx or CSV")
		}
		return fault.Inputf("this is XML, not a table").WithHint(tableHint)
	case strings.ContainsAny(trimmed[:min(len(trimmed), 1)], "{[") && json.NewDecoder(strings.NewReader(trimmed)).Decode(new(json.RawMessage)) == nil && strings.ContainsAny(trimmed[len(trimmed)-1:], "}]"):
		return fault.Inputf("this is JSON, not a table").WithHint(tableHint)
	case 2*cut >= lines:
		return nil
	case 2*yaml > lines:
		return fault.Inputf("this is YAML or a list, not a table").WithHint(tableHint)
	case 3*prose >= lines:
		return fault.Inputf("this is running text, not a table").WithHint(tableHint + ", with a row of names above rows of values")
	}
	return nil
}
