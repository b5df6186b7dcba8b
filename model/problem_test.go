package model_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"elicit/model"
	"elicit/model/modeltest"
)

const ward = `name: ward
variables:
  - {name: équipe, shape: [2, 3], domain: 1..10}
  - {name: 齿轮, domain: [manual, automatic]}
language: ["a != b", 'a == "manual"']
known: ["équipe[0][0] != équipe[0][1]"]
`

// savedForms returns a text as editors and people save it.
func savedForms(clean string) map[string]string {
	utf16, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(clean)
	return map[string]string{
		"byte-order mark":   "\ufeff" + clean,
		"UTF-16":            utf16,
		"Windows line ends": strings.ReplaceAll(clean, "\n", "\r\n"),
		"old Mac line ends": strings.ReplaceAll(clean, "\n", "\r"),
		"title":             "# The ward\n" + clean,
		"blank rows":        strings.ReplaceAll(clean, "\n", "\n\n   \n"),
		"stray spaces":      strings.NewReplacer("\n", "  \n", "!=", "  != ", "..", " .. ").Replace(clean),
		"tabs":              strings.ReplaceAll(clean, " != ", "\t!=\t"),
		"letter case":       strings.NewReplacer("variables", "Variables", "domain", "DOMAIN", "a !=", "A !=", "équipe[", "Équipe[", `"manual"`, `"Manual"`).Replace(clean),
		"loose accents":     strings.ReplaceAll(clean, "équipe[", "e\u0301quipe["),
	}
}

func TestProblemFilesAsPeopleSaveThem(t *testing.T) {
	want, _ := modeltest.Parse(t, ward)
	forms := savedForms(ward)
	stored, err := json.MarshalIndent(want.Spec(), "", "\t")
	if err != nil {
		t.Fatal(err)
	}
	forms["JSON with tabs"] = string(stored)
	for name, form := range forms {
		got, err := model.ParseProblem("p.yaml", []byte(form))
		if err != nil || got.Widens(want) != nil || want.Widens(got) != nil {
			t.Errorf("%s is another problem: %v", name, err)
		}
	}
}

func TestConstraintFilesAsPeopleSaveThem(t *testing.T) {
	const clean = "équipe[0][0] != équipe[1][2]\n齿轮 == \"manual\"\n"
	p, _ := modeltest.Parse(t, ward)
	forms := savedForms(clean)
	forms["semicolons"] = strings.ReplaceAll(clean, "\n", "; # done\n")
	for name, form := range forms {
		var got strings.Builder
		constraints, err := p.ParseConstraints("n.txt", []byte(form))
		if err != nil || p.WriteConstraints(&got, constraints) != nil || got.String() != clean {
			t.Errorf("%s: got %q, %v", name, got.String(), err)
		}
	}
	for content, want := range map[string]string{
		"Ward rules\n" + clean:         `n.txt:1: "Ward rules" is not a constraint`,
		clean + "\néquipe[0][0] < 3,5": "n.txt:4: ",
		clean + "\xe9quipe[0][0] > 1":  "n.txt:3: this is not UTF-8",
	} {
		_, err := p.ParseConstraints("n.txt", []byte(content))
		wantFault(t, content, err, want)
	}
}

func TestDomains(t *testing.T) {
	for domain, want := range map[string]string{
		"-3..0":                     "4 false -3..0",
		"[44, 16, 030]":             "3 false 16, 30, 44",
		"[1..3, 4]":                 "4 false 1..4",
		"[yes, no, null, true]":     "4 true yes, no, null, true",
		"[3.50, 1e3, 2024-01-02]":   "3 true 3.50, 1e3, 2024-01-02",
		"[2, 4, 5more]":             "3 true 2, 4, 5more",
		`["1", "2"]`:                "2 true 1, 2",
		`["\ud83d\ude00", "a;\/b"]`: "2 true 😀, a;/b",
	} {
		file := fmt.Sprintf("variables: [{name: x, domain: %s}]", domain)
		if strings.Contains(domain, `\u`) {
			file = fmt.Sprintf(`{"variables": [{"name": "x", "domain": %s}]}`, domain)
		}
		p, _ := modeltest.Parse(t, file)
		d := p.Variables[0].Domain
		if got := fmt.Sprint(d.Len(), d.Named(), d); got != want {
			t.Errorf("%s: got %s, want %s", domain, got, want)
		}
		for i := range d.Len() {
			if back, ok := d.Index(d.At(i)); back != i || !ok {
				t.Errorf("%s: value %d has index %d", domain, i, back)
			}
		}
	}
}

func TestEqualNamesAreEqualValues(t *testing.T) {
	p, _ := modeltest.Parse(t, "variables: [{name: p, domain: [x, y]}, {name: q, domain: [y, x]}, {name: r, domain: [z, y]}]")
	first, _ := p.ParseValue(0, "y")
	second, _ := p.ParseValue(2, "y")
	if first != second || p.Variables[0].Domain != p.Variables[1].Domain {
		t.Errorf("y is %d and %d; the variables are %v", first, second, p.Variables)
	}
}

func aliasBomb() string {
	lines := []string{"a0: &a0 [x, x, x, x, x, x, x, x, x]"}
	for i := range 30 {
		lines = append(lines, fmt.Sprintf("a%d: &a%[1]d [%s]", i+1, strings.Repeat(fmt.Sprintf("*a%d, ", i), 9)))
	}
	return strings.Join(lines, "\n")
}

func TestFaultyProblemFiles(t *testing.T) {
	const x = "variables:\n  - {name: x, domain: 1..3}\n"
	second := func(fields string) string { return x + "  - {" + fields + "}\n" }
	for content, want := range map[string]string{
		"":                                   "p.yaml: the problem has no variables",
		"Ward rota\n" + x:                    "p.yaml:2: this is not valid YAML",
		"variables:\n\t- {name: x}":          "p.yaml:2: this is not valid YAML",
		x + "  - {name: y\n  - {name: z}\n":  "p.yaml:3: this is not valid YAML",
		x + "known: [x[0] > 1]\n":            "p.yaml:3: this is not valid YAML",
		x + "known:\n- 'x > 1\n\n\n":         "p.yaml:4: this is not valid YAML",
		x + "  - name: y\n   domain: 1..2\n": "p.yaml:4: this is not valid YAML",
		"variables:\n\t- {name: y}":          "indent with spaces",
		"name:\u00a0ward\n" + x:              "no-break space",
		"```yaml\n" + x + "```":              "delete the lines of ```",
		x + "lnguage: []":                    `p.yaml:3: a problem file has no key "lnguage" | did you mean "language"?`,
		x + x:                                `p.yaml:3: the key "variables" appears twice`,
		x + "---\n" + x:                      "p.yaml:3: a second YAML document",
		x + "language: a != b":               "p.yaml:3: language must be a list",
		x + "language:\n- a < b\n- a =! b":   "p.yaml:5: ",
		x + "language:\n- ! (a < b)":         "p.yaml:4: YAML takes the !",
		x + "language:\n- !(a < b)":          "p.yaml:4: an expression must be plain text",
		x + "language: [“a != b”]":           `p.yaml:3: “a != b” is in curly quotes`,
		x + "language: [a != e]":             `p.yaml:3: "e" is not one of a, b, c and d`,
		x + "language: [min(a, b) > 1]":      "put an expression with commas in quotes",
		x + "known:\n- y > 1":                `p.yaml:4: the problem has no variable "y"`,
		second("name: y, domian: 1..3"):      `p.yaml:3: a variable has no key "domian" | did you mean "domain"?`,
		second("name: y"):                    `p.yaml:3: the variable "y" has no domain`,
		second("domain: 1..3"):               "p.yaml:3: a variable's name is missing",
		second("name: x, domain: 1..3"):      "p.yaml:3: x is declared twice",
		second(`name: "\e[0m", domain: [1]`): "has a control character",
		second("name: y, domain: 1-3"):       `p.yaml:3: "1-3" is not a domain`,
		second("name: y, domain: 3..1"):      "p.yaml:3: y: the domain 3..1 is empty",
		second("name: y, domain: []"):        "p.yaml:3: y: the domain [] is empty",
		second("name: y, domain: [1, 01]"):   "the value 1 is listed twice",
		second("name: y, domain: [a; b]"):    "could be one value or several",
		second("name: y, domain: [1 2 3]"):   "could be one value or several",

		second("name: y, domain: [1,5, 2,0]"):                           "1,5 could be one decimal or two integers",
		second("name: y, shape: [0], domain: 1..3"):                     "p.yaml:3: dimension 1 of y has no indices",
		second("name: y, shape: 7x3, domain: 1..3"):                     `"7x3" is not a size`,
		second("name: y, shape: [3], axes: [[Mon]], domain: 1..3"):      "1 labels for 3 indices",
		second("name: y, axes: [[Mon, MON]], domain: 1..3"):             `"MON" cannot be a label`,
		second("name: y, shape: [1000, 1000, 1000], domain: 1..3"):      "p.yaml:3: the problem has more than the limit of 100000 variables",
		second("name: y, shape: [4294967296, 4294967296], domain: [1]"): "more than the limit of 100000 variables",
		second("name: y, domain: 1..1000000000000"):                     "p.yaml:3: y: the domain has 1000000000000 values",
		second("name: y, domain: [1..1000000000000]"):                   "p.yaml:3: the domain has 1000000000000 values",
		second("name: y, domain: -9223372036854775808..0"):              "beyond the limit",
		second("name: y, domain: [2000000]") + "language: [a*b*c > 0]":  "p.yaml:4: the arithmetic in a * b * c > 0 could pass",

		"variables: [" + strings.Repeat("1,", 400_000): "p.yaml: the file has more than the limit of 200000",
		aliasBomb():                               "with its aliases written out",
		"variables: &v [*v]":                      "with its aliases written out",
		strings.Repeat("[", 100_000):              "p.yaml:1: this is not valid YAML",
		x + "known: ['(" + nested(100_000) + "']": "p.yaml:3: the expression nests deeper",
	} {
		_, err := model.ParseProblem("p.yaml", []byte(content))
		wantFault(t, content, err, want)
	}
}

func TestOversizedAndMissingFiles(t *testing.T) {
	path := filepath.Join(t.TempDir(), "p.yaml")
	_, err := model.ReadProblem(path)
	wantFault(t, path, err, path+": ")
	if err := os.WriteFile(path, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	if err := os.Truncate(path, model.MaxProblemBytes+1); err != nil {
		t.Fatal(err)
	}
	_, err = model.ReadProblem(path)
	wantFault(t, path, err, "larger than the limit")
}

func TestWidens(t *testing.T) {
	old, _ := modeltest.Parse(t, ward)
	edited := func(from, to string) *model.Problem {
		p, _ := modeltest.Parse(t, strings.Replace(ward, from, to, 1))
		return p
	}
	if err := edited(`"a != b"`, `"a < b", "(c!=d)"`).Widens(old); err != nil {
		t.Error(err)
	}
	for edit, want := range map[[2]string]string{
		{`"a != b"`, `"a < b"`}:                      "lacks the session's relation a != b",
		{"1..10", "1..9"}:                            "has the values 1..9, and in the session 1..10",
		{"manual, automatic", "automatic, manual"}:   "齿轮 has the values",
		{"[2, 3]", "[3, 2]"}:                         "has équipe[1][0] where the session's has équipe[0][2]",
		{"[2, 3]", "[2, 2]"}:                         "has 5 variables",
		{"[0][1]", "[0][2]"}:                         "lacks the session's known constraint",
		{"known: [", `known: ["équipe[1][1] > 1", `}: "adds the known constraint",
	} {
		wantFault(t, edit[1], edited(edit[0], edit[1]).Widens(old), want)
	}
}

func FuzzParseProblem(f *testing.F) {
	f.Add(ward)
	f.Add(shop + "language:\n- ! (a < b)\n")
	f.Add("variables: [{name: x, shape: 2, domain: &d [1..3, x]}, {name: y, domain: *d}]")
	f.Add(`{"variables": [{"name": "\u00e9", "domain": [1, 2.5, null]}], "known": ["é != 2.5"]}`)
	f.Fuzz(func(t *testing.T, content string) {
		p, err := model.ParseProblem("p.yaml", []byte(content))
		if err != nil {
			wantFault(t, content, err, "p.yaml")
			return
		}
		stored, err := json.Marshal(p.Spec())
		var spec model.ProblemSpec
		if err != nil || json.Unmarshal(stored, &spec) != nil || !reflect.DeepEqual(&spec, p.Spec()) {
			t.Fatalf("the spec does not survive being stored as %s: %v", stored, err)
		}
		for v := range min(len(p.Variables), 20) {
			name := p.Variables[v].Name
			if found, ok := p.Lookup(name); !ok || int(found) != v {
				t.Fatalf("%q is not found", name)
			}
		}
	})
}
