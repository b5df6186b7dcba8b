package table_test

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/unicode"

	"elicit/internal/fault"
	"elicit/internal/table"
)

const clean = "größe,gearbox,価格\n3.5,manual,1200\n4,automatic,-7\n"

// meaning writes a table by its levels, as the clean file has it.
func meaning(data []byte) (string, error) {
	tab, err := table.Parse("t.csv", data)
	if err != nil {
		return "", err
	}
	rows := make([][]string, tab.Len())
	for col := range tab.Header {
		levels, byRow, err := tab.Levels(col)
		if err != nil {
			return "", err
		}
		for row, level := range byRow {
			rows[row] = append(rows[row], levels[level].Text)
		}
	}
	var out strings.Builder
	for _, row := range append([][]string{tab.Header}, rows...) {
		out.WriteString(strings.Join(row, ",") + "\n")
	}
	return out.String(), nil
}

type sheet struct {
	name, corner string
	rows         [][]any
}

func workbook(t *testing.T, sheets ...sheet) string {
	t.Helper()
	book := excelize.NewFile()
	for _, s := range sheets {
		_, err := book.NewSheet(s.name)
		col, top, cornerErr := excelize.CellNameToCoordinates(s.corner)
		err = errors.Join(err, cornerErr)
		for i, row := range s.rows {
			cell, _ := excelize.CoordinatesToCellName(col, top+i)
			err = errors.Join(err, book.SetSheetRow(s.name, cell, &row))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	data, err := book.WriteToBuffer()
	if err != nil {
		t.Fatal(err)
	}
	return data.String()
}

var cleanRows = [][]any{{"größe", "gearbox", "価格"}, {3.5, "manual", 1200}, {4, "automatic", -7}}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(clean, ",", "\t"))
	notes := sheet{"Read me", "A1", [][]any{{"About"}, {"These are last year's cars."}}}
	for name, file := range map[string]string{
		"clean":              clean,
		"semicolons":         strings.ReplaceAll(clean, ",", ";"),
		"tabs":               strings.ReplaceAll(clean, ",", "\t"),
		"bars":               strings.ReplaceAll(clean, ",", "|"),
		"decimal commas":     "größe;gearbox;価格\n3,5;manual;1.200,0\n4,0;automatic;−7\n",
		"quoted commas":      "größe,gearbox,価格\n\"3,5\",manual,\"1,200.0\"\n4,automatic,-7\n",
		"exponents":          "größe,gearbox,価格\n3.5000000000000001,manual,1.2E+03\n４,automatic,-7.0\n",
		"byte-order mark":    "\ufeff" + clean,
		"UTF-16":             utf16,
		"Windows line ends":  strings.ReplaceAll(clean, "\n", "\r\n"),
		"old Mac line ends":  strings.ReplaceAll(clean, "\n", "\r"),
		"title":              "Cars\n" + clean,
		"padded title":       "Cars,,\n,,\n" + clean,
		"title with commas":  "Cars, vans, and lorries\n\n" + clean,
		"export details":     "Exported,2024-01-02\nBy,Ann\n" + clean,
		"separator line":     "sep=;\n" + strings.ReplaceAll(clean, ",", ";"),
		"blank rows":         "\n" + strings.ReplaceAll(clean, "\n", "\n\n  \n,,\n"),
		"stray spaces":       strings.NewReplacer(",", " , ", "\n", "\u00a0\n ").Replace(clean),
		"trailing separator": strings.ReplaceAll(clean, "\n", ",\n"),
		"row labels":         ",größe,gearbox,価格\n0,3.5,manual,1200\n1,4,automatic,-7\n",
		"repeated header":    strings.Replace(clean, "1200\n", "1200\ngröße,gearbox,価格\n", 1),
		"code fence":         "```csv\n" + clean + "```\n",
		"workbook":           workbook(t, sheet{"Cars", "A1", cleanRows}),
		"workbook and notes": workbook(t, notes, sheet{"Cars", "C3", append([][]any{{"Cars"}, {}}, cleanRows...)}),
	} {
		if got, err := meaning([]byte(file)); got != clean {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}

func TestDoubtfulFilesAreRefusedWithTheirLine(t *testing.T) {
	for _, c := range []struct{ file, want string }{
		{"", "t.csv: the table is empty"},
		{"a,b\n", "t.csv:1: the table has no rows"},
		{"1,2\n3,4\n", "t.csv:1: the table starts with numbers"},
		{"a,a\n1,2\n", `t.csv:1: two columns are named "a"`},
		{"a,b,c\n1,2,3\n\n1,2\n", "t.csv:4: the row has 2 cells"},
		{"a,b\n1,2\n3,4,5\n1,2\n", `t.csv:3: "5" is in column 3`},
		{"a,b,,d\nw,x,y,z\nz,y,x,w\n", `t.csv:2: "y" is in column 3`},
		{"a,b\n1,\"2\n3,4\n", "t.csv:2: a quotation mark"},
		{"a;b\n1;2\n1;1,234\n", `t.csv:3: 1,234 under "b" could be 1234 or 1.234`},
		{"a;b\n1;1.234\n", `t.csv:2: 1.234 under "b" could be 1.234 or 1234`},
		{workbook(t, sheet{"Cars", "A1", [][]any{{"a", "b"}, {1.234, "1.200"}}}), `t.csv:2: 1.200 under "b" could be 1.2 or 1200`},
		{"a,b\n1,2\n3,#DIV/0!\n", "t.csv:3: #DIV/0! under"},
		{"a,b\n1,2\n3,4\nTotal,6\n", "t.csv:4: the last row starts with"},
		{"a,b,c\n1,2,3\n3,4,5\nSaved on Monday,,\n", "t.csv:4: the last row has only"},
		{"a,b\n1,2\nJos\xe9,3\n", "t.csv:3: this is not UTF-8"},
		{"a\n" + strings.Repeat(",", 2*table.MaxColumns), "t.csv:2: the row has more than the limit"},
		{"Dear Sam,\n\nThank you for the rota, which came today.\nAnn\n", "t.csv: this is running text"},
		{"<!DOCTYPE html>\n<p>a,b</p>\n", "t.csv: this is an HTML page"},
		{"<NET>\n<NAME>a</NAME>\n</NET>\n", "t.csv: this is XML"},
		{"name: ward\nlanguage: [\"a != b\"]\n", "t.csv: this is YAML"},
		{`{"a":[1,2]}`, "t.csv: this is JSON"},
		{"%PDF-1.7\n\xe2\xe3", "t.csv: this is a PDF"},
		{zipClaiming(t, "word/document.xml", 0), "t.csv: this is a document"},
		{zipClaiming(t, "mimetypeapplication/vnd.oasis.opendocument.spreadsheet", 0), "t.csv: this is a spreadsheet in another format"},
		{"PK\x03\x04 and no more", "t.csv: this is not a readable .xlsx"},
		{"\xd0\xcf\x11\xe0", "t.csv: this is an .xls workbook"},
		{workbook(t, sheet{"May", "A1", cleanRows}, sheet{"June", "A1", cleanRows}), `t.csv: the workbook has a table on each of the sheets "May", "June"`},
		{zipClaiming(t, "xl/worksheets/sheet1.xml", 1<<40), "t.csv: this is not a readable .xlsx workbook: unzip size exceeds"},
	} {
		_, err := meaning([]byte(c.file))
		if input, ok := errors.AsType[*fault.Input](err); !ok || !strings.HasPrefix(err.Error(), c.want) || input.Hint == "" {
			t.Errorf("%.40q: got %v, want %s and a hint", c.file, err, c.want)
		}
	}
}

func zipClaiming(t *testing.T, name string, size uint64) string {
	t.Helper()
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	_, err := archive.CreateRaw(&zip.FileHeader{Name: name, Method: zip.Deflate, UncompressedSize64: size})
	if err := errors.Join(err, archive.Close()); err != nil {
		t.Fatal(err)
	}
	return data.String()
}

func parse(t *testing.T, content string) *table.Table {
	t.Helper()
	tab, err := table.Parse("t.csv", []byte(content))
	if err != nil {
		t.Fatal(err)
	}
	return tab
}

// rawWorkbook has one sheet with this XML, since the library writes only sound ones.
func rawWorkbook(t *testing.T, rows, after string) string {
	t.Helper()
	book := excelize.NewFile()
	_, err := book.NewStyle(&excelize.Style{NumFmt: 14})
	_, errCustom := book.NewStyle(&excelize.Style{CustomNumFmt: new(`0 "days"`)})
	book.Sheet.Delete("xl/worksheets/sheet1.xml")
	book.Pkg.Store("xl/worksheets/sheet1.xml", []byte("<worksheet><sheetData>"+rows+"</sheetData>"+after+"</worksheet>"))
	data, errWrite := book.WriteToBuffer()
	if err := errors.Join(err, errCustom, errWrite); err != nil {
		t.Fatal(err)
	}
	return data.String()
}

func TestWorkbooksAreReadAsTheyShow(t *testing.T) {
	row := func(cells ...string) string {
		for i, cell := range cells {
			if !strings.HasPrefix(cell, "<") {
				cells[i] = `<c t="inlineStr"><is><t>` + cell + `</t></is></c>`
			}
		}
		return "<row>" + strings.Join(cells, "") + "</row>"
	}
	merged := func(ranges ...string) string {
		return `<mergeCells><mergeCell ref="` + strings.Join(ranges, `"/><mergeCell ref="`) + `"/></mergeCells>`
	}
	header := row("a", "b")
	for _, c := range []struct{ rows, after, want string }{
		{header + row("x") + row("y", "z") + row("", "w"), merged("A2:B2", "A3:A4"), "a,b\nx,x\ny,z\ny,w\n"},
		{row("Title") + header + row("x", "y") + row("y", "x"), merged("A1:B1"), "a,b\nx,y\ny,x\n"},
		{row("Week", "Mon", "", "Tue") + row("", "a", "b", "a", "b") + row("1", "x", "y", "y", "x"), merged("A1:A2", "B1:C1", "D1:E1"),
			"Week,Mon a,Mon b,Tue a,Tue b\n1,x,y,y,x\n"},
		{header + row(`<c s="1"><v>46419</v></c>`, `<c s="2"><v>46419</v></c>`), "", "a,b\n2027-02-01,46419\n"},
		{header + row(`<c s="1"><v>0.3125</v></c>`, `<c s="1"><v>46419.5</v></c>`), "", "a,b\n07:30,2027-02-01 12:00:00\n"},
		{header + row(`<c><f>1+1</f><v>2</v></c>`, `<c t="str"><f>""</f><v></v></c>`), "", "a,b\n2,\n"},
		{header + row("x", `<c><f>1+1</f><v></v></c>`), "", `t.csv:2: a formula under "b" has no stored value`},
		{header + row("x", "y") + row("x", "R&D") + row("y", "x"), "", `t.csv: the sheet "Sheet1" is damaged: at row 3`},
		{header + `<row r="3"/><row r="2"/>`, "", `t.csv: the sheet "Sheet1" is damaged: at row 3, the rows are out of order`},
	} {
		got, err := meaning([]byte(rawWorkbook(t, c.rows, c.after)))
		if got != c.want && (err == nil || !strings.HasPrefix(err.Error(), c.want)) {
			t.Errorf("got %q, %v, want %q", got, err, c.want)
		}
	}
}

func TestAColumnSettlesItsDecimalMark(t *testing.T) {
	for file, want := range map[string][]float64{
		"a;b\nx;1,234\nx;2,5\n":     {1.234, 2.5},
		"a;b\nx;1,234\nx;2.5\n":     {1234, 2.5},
		"a;b\nx;1.234\nx;2,5\n":     {1234, 2.5},
		"a,b\nx,1.234\nx,2\n":       {1.234, 2},
		"a;b\nx;0,125\nx;1 234,5\n": {0.125, 1234.5},
	} {
		same := func(l table.Level, x float64) bool { return l.Number == x }
		if got, _, err := parse(t, file).Levels(1); !slices.EqualFunc(got, want, same) {
			t.Errorf("%q: got %v, %v, want %v", file, got, err, want)
		}
	}
	for _, cell := range []string{"NaN", "Inf", "1e999", "", "0x10", "1_000", "12 kg"} {
		if got, _, err := parse(t, "a,b\nx,1\nx,"+cell+"\n").Levels(1); err != nil || !math.IsNaN(got[1].Number) {
			t.Errorf("%q: got %v, %v", cell, got, err)
		}
	}
}

func TestLevelsMergeSpellings(t *testing.T) {
	levels, byRow, err := parse(t, "a,b\n\"LE\nCAFE\u0301\",1\nle café,1\nle café,1\nｌｅ\u00a0café,1\n2,1\n2.0,1\n").Levels(0)
	if got := fmt.Sprint(levels, byRow, err); got != "[{le café NaN 0 4} {2 2 4 2}] [0 0 0 0 1 1] <nil>" {
		t.Error(got)
	}
}

func TestColumnForgivesCaseAndPunctuation(t *testing.T) {
	tab := parse(t, "Lug boot,x,X\n1,2,3\n")
	for name, want := range map[string]int{"lug_boot": 0, "x": 1, "X": 2} {
		if got, err := tab.Column(name); got != want || err != nil {
			t.Errorf("%s: got %d, %v", name, got, err)
		}
	}
	_, err := tab.Column("lug bot")
	if input, ok := errors.AsType[*fault.Input](err); !ok || input.Hint != `did you mean "Lug boot"?` {
		t.Errorf("got %#v", err)
	}
}

func TestWrittenCellsStayTextAndReadBack(t *testing.T) {
	cells := []string{"=1+1", "+cmd", "-x", "@sum", "'=a", "-3", "it's", "a,b"}
	var out bytes.Buffer
	if err := table.Write(&out, strings.Fields("a b c d e f g h"), cells); err != nil {
		t.Fatal(err)
	}
	if want := "a,b,c,d,e,f,g,h\n'=1+1,'+cmd,'-x,'@sum,''=a,-3,it's,\"a,b\"\n"; out.String() != want {
		t.Errorf("wrote %q", out.String())
	}
	tab := parse(t, out.String())
	for col, want := range cells {
		if got := tab.Cell(0, col); got != want {
			t.Errorf("read %q back as %q", want, got)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(clean))
	f.Add([]byte("Title;;\n\n;a;b\n1;\"1,5\";'=x\n2;1.234;#N/A\n"))
	f.Fuzz(func(t *testing.T, data []byte) {
		if _, err := meaning(data); err != nil {
			if input, ok := errors.AsType[*fault.Input](err); !ok || input.File == "" || input.Hint == "" {
				t.Fatalf("%v lacks a file or a hint", err)
			}
		}
	})
}

func BenchmarkParseMillionRows(b *testing.B) {
	data := []byte("a,b,c,d,e,f,g,h,i,j,k,l,m,n,o,p,q,r,s,t\n" + strings.Repeat("0,1,1,0,1,0,0,1,1,0,1,0,0,1,1,0,low,high,3.5,4\n", 1_000_000))
	b.ReportAllocs()
	for b.Loop() {
		if _, err := table.Parse("t.csv", data); err != nil {
			b.Fatal(err)
		}
	}
}
