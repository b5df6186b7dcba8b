package model

import (
	"bufio"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"

	"elicit/internal/fault"
	"elicit/internal/text"
)

// MaxCPNetBytes bounds the file of a CP-net or a query.
const MaxCPNetBytes = 256 << 20

// ReadCPNet reads a net in GenCPnet's XML format, or as WriteText wrote it.
func ReadCPNet(path string) (*CPNet, error) {
	data, err := text.ReadFile(path, MaxCPNetBytes)
	if err != nil {
		return nil, err
	}
	return ParseCPNet(path, data)
}

// ReadQuery reads a dominance query about these attributes, in GenCPnet's XML format.
func ReadQuery(path string, attributes Attributes) (better, worse Outcome, err error) {
	data, err := text.ReadFile(path, MaxCPNetBytes)
	if err != nil {
		return nil, nil, err
	}
	return ParseQuery(path, data, attributes)
}

// An element is a child of an XML document's root, ready to be decoded.
type element struct {
	name   string
	line   int
	decode func(into any) error
}

// eachElement visits the children of the document's root, and places the errors that it meets.
func eachElement(file string, data []byte, root string, visit func(element) error) error {
	document, err := text.Decode(file, data)
	if err != nil {
		return err
	}
	if err := checkStatus(file, document); err != nil {
		return err
	}
	if document, err = xmlOf(file, document); err != nil {
		return err
	}
	decoder := xml.NewDecoder(strings.NewReader(document))
	// The document is UTF-8 by now, whatever it declares.
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
	for inside := false; ; {
		token, err := decoder.Token()
		line, _ := decoder.InputPos()
		switch start, starts := token.(xml.StartElement); {
		case errors.Is(err, io.EOF) && inside:
			return nil
		case errors.Is(err, io.EOF), starts && !inside && start.Name.Local != root:
			return fault.Inputf("this is not a <%s> document", root).At(file, line).
				WithHint("use GenCPnet's XML format; `elicit replay SESSION --out NET.xml` writes a net in it")
		case starts && inside:
			err = visit(element{start.Name.Local, line, func(into any) error { return decoder.DecodeElement(into, &start) }})
		case starts:
			inside = true
		}
		if err != nil {
			return placed(err, file, line)
		}
	}
}

func placed(err error, file string, line int) *fault.Input {
	if input, ok := errors.AsType[*fault.Input](err); ok {
		return input.At(file, line)
	}
	message := err.Error()
	if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
		message, line = syntax.Msg, syntax.Line
	}
	return fault.Inputf("the XML is malformed: %s", message).At(file, line).
		WithHint("check that the file is whole, and that & and < in names are written &amp; and &lt;")
}

// ParseQuery is ReadQuery for a file's content.
func ParseQuery(file string, data []byte, attributes Attributes) (better, worse Outcome, err error) {
	outcomes := map[string]Outcome{}
	err = eachElement(file, data, "PREFERENCE-QUERY", func(e element) error {
		var node struct {
			Text        string `xml:",chardata"`
			Label       string `xml:"LABEL"`
			Assignments []struct {
				Variable string `xml:"PREFERENCE-VARIABLE"`
				Value    string `xml:"VALUATION"`
			} `xml:"ASSIGNMENT"`
		}
		if err := e.decode(&node); err != nil {
			return err
		}
		if kind := strings.TrimSpace(node.Text); e.name == "QUERY-TYPE" && !strings.EqualFold(kind, "DOMINANCE") {
			return fault.Inputf("the query has the type %q", kind).WithHint("only DOMINANCE queries are answered")
		}
		if e.name != "OUTCOME" {
			return nil
		}
		label := strings.ToUpper(strings.TrimSpace(node.Label))
		if label != "BETTER" && label != "WORSE" || outcomes[label] != nil {
			return fault.Inputf("an outcome labelled %q does not belong here", label).WithHint(queryHint)
		}
		var values Values
		for _, a := range node.Assignments {
			values = append(values, NamedValue{strings.TrimSpace(a.Variable), Literal{Name: strings.TrimSpace(a.Value)}})
		}
		outcome, err := attributes.Outcome(values)
		if err != nil {
			return err
		}
		outcomes[label] = outcome
		return nil
	})
	if err == nil && len(outcomes) != 2 {
		err = fault.Inputf("the query lacks an outcome").At(file, 0).WithHint(queryHint)
	}
	return outcomes["BETTER"], outcomes["WORSE"], err
}

const queryHint = "a query has one <OUTCOME> labelled BETTER and one labelled WORSE"

// WriteXML writes the net in GenCPnet's format. A context with no rule is left out, and so is a guess.
// Other programs take a statement's <PREFERENCE>s for one chain, so a link outside it is an <ALSO>.
func (n *CPNet) WriteXML(w io.Writer) error {
	out := bufio.NewWriter(w)
	escaped := make(Attributes, len(n.Attributes))
	fmt.Fprint(out, "<PREFERENCE-SPECIFICATION>\n\n")
	for i, a := range n.Attributes {
		escaped[i].Name = escapeXML(a.Name)
	}
	for i, a := range n.Attributes {
		fmt.Fprintf(out, "<PREFERENCE-VARIABLE>\n <VARIABLE-NAME>%s</VARIABLE-NAME>\n", escaped[i].Name)
		for j, value := range a.Values {
			escaped[i].Values = append(escaped[i].Values, escapeXML(value))
			fmt.Fprintf(out, " <DOMAIN-VALUE>%s</DOMAIN-VALUE>\n", escaped[i].Values[j])
		}
		if n.Strengths != nil {
			n.Strengths[i].writeXML(out, escaped)
		}
		fmt.Fprint(out, "</PREFERENCE-VARIABLE>\n\n")
	}
	for i, table := range n.Tables {
		for _, context := range table.Known() {
			chains := table.Preference(context).Chains()
			if chains == nil {
				continue
			}
			fmt.Fprintf(out, "<PREFERENCE-STATEMENT>\n  <STATEMENT-ID>p%d_%d</STATEMENT-ID>\n", i+1, context+1)
			fmt.Fprintf(out, "  <PREFERENCE-VARIABLE>%s</PREFERENCE-VARIABLE>\n", escaped[i].Name)
			for j, value := range escaped.ContextValues(table.Parents, context) {
				parent := escaped[table.Parents[j]]
				fmt.Fprintf(out, "  <CONDITION>%s=%s</CONDITION>\n", parent.Name, parent.Values[value])
			}
			tag := "PREFERENCE"
			for _, chain := range chains {
				for j := 1; j < len(chain); j++ {
					fmt.Fprintf(out, "  <%s>%s:%s</%[1]s>\n", tag, escaped[i].Values[chain[j-1]], escaped[i].Values[chain[j]])
				}
				tag = "ALSO"
			}
			fmt.Fprint(out, "</PREFERENCE-STATEMENT>\n\n")
		}
	}
	fmt.Fprint(out, "</PREFERENCE-SPECIFICATION>\n")
	return out.Flush()
}

func escapeXML(name string) string {
	var escaped strings.Builder
	_ = xml.EscapeText(&escaped, []byte(name)) // A Builder does not fail.
	return escaped.String()
}
