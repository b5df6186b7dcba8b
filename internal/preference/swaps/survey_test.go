package swaps

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"elicit/internal/fault"
)

const optionRows = `id,task,alt,chosen,price,stops,age
7,1,1,1,10,0,30
7,1,2,0,20,1,30
7,2,1,0,30,1,30
7,2,2,1,10,1,30
8,1,1,1,20,0,55
8,1,2,0,20,1,55
8,1,3,0,30,0,55
`

// wordChoices words each choice as its options, the preferred one first and the others sorted.
func wordChoices(d *Data) string {
	var all []string
	for _, choice := range d.Choices(Whole, 1000) {
		var options []string
		for _, at := range choice.Options {
			var values []string
			for attribute, value := range d.Outcome(at) {
				values = append(values, append(slices.Clone(d.Attributes[attribute].Values), "-")[value])
			}
			options = append(options, strings.Join(values, "/"))
		}
		slices.Sort(options[1:])
		all = append(all, strings.Join(options, " "))
	}
	slices.Sort(all)
	return strings.Join(all, "; ")
}

func TestEveryLayoutOfASurveyGivesTheSameChoices(t *testing.T) {
	const want = "10/0 20/1; 10/1 30/1; 20/0 20/1 30/0"
	rows := "\n10,0,20,1,,,%s\n30,1,10,1,,,%s\n20,0,20,1,30,0,%[1]s\n"
	for name, file := range map[string]string{
		"a row an option":       optionRows,
		"headings in German":    strings.NewReplacer("task", "Aufgabe", "alt,", "Option,").Replace(optionRows),
		"stray marks":           strings.NewReplacer(",30,1,", ",$30,1,", "8,1,3,0,30,0", "8,1,3,0,$30,0").Replace(optionRows),
		"yes and blank":         "set,picked,price,stops\n1,yes,10,0\n1,,20,1\n2,,30,1\n2,Yes,10,1\n3,yes,20,0\n3,,20,1\n3,,30,0\n",
		"task named once":       "task,choice,price,stops\na,1,10,0\n,0,20,1\nb,0,30,1\n,1,10,1\nc,1,20,0\n,0,20,1\n,0,30,0\n",
		"tasks interleaved":     "task,choice,price,stops\n1,1,10,0\n2,0,30,1\n3,1,20,0\n1,0,20,1\n2,1,10,1\n3,0,20,1\n3,0,30,0\n",
		"a row a task":          "price_A,stops_A,price_B,stops_B,price_C,stops_C,choice" + fmt.Sprintf(rows, "A", "b"),
		"numbered options":      "price1,stops1,price2,stops2,price3,stops3,choice" + fmt.Sprintf(rows, "choice1", "choice2"),
		"numbers for letters":   "price_A,stops_A,price_B,stops_B,price_C,stops_C,choice" + fmt.Sprintf(rows, "1", "2"),
		"a word and a number":   "alt1.price,alt1.stops,alt2.price,alt2.stops,alt3.price,alt3.stops,choice" + fmt.Sprintf(rows, "1", "2"),
		"the option's number":   "task,alt,choice,price,stops\n1,1,1,10,0\n1,2,1,20,1\n2,1,2,30,1\n2,2,2,10,1\n1,1,3,30,0\n1,2,0,20,1\n1,3,,20,0\n",
		"the option's label":    "task,option,choice,price,stops\n1,A,A,10,0\n1,B,A,20,1\n2,A,B,30,1\n2,B,B,10,1\n3,A,a,20,0\n3,B,,20,1\n3,C,,30,0\n",
		"three rows of header":  "price_A,stops_A,price_B,stops_B,price_C,stops_C,choice\na,b,c,d,e,f,Which?\n\"{\"\"ImportId\"\":1}\",,,,,," + fmt.Sprintf(rows, "A", "B"),
		"a heading like theirs": "price1,stops1,price2,stops2,price3,stops3,choice,over2" + fmt.Sprintf(rows, "1,0", "2,1"),
		"labels first":          "A price,A stops,B price,B stops,C price,C stops,chosen" + fmt.Sprintf(rows, "Option A", "Option B"),
		"labels in brackets":    "price (A),stops (A),price (B),stops (B),price (C),stops (C),choice" + fmt.Sprintf(rows, "A", "B"),
		"options not available": "priceA,stopsA,priceB,stopsB,priceC,stopsC,avC,choice\n10,0,20,1,0,0,0,A\n30,1,10,1,0,0,0,B\n20,0,20,1,30,0,1,A\n",
	} {
		if d, err := ParseTable("t.csv", []byte(file), Options{}); err != nil || wordChoices(d) != want {
			t.Errorf("%s: got %v, %v", name, err, d)
		}
	}
}

func TestTasksMayBeNumberedAfreshWithNoPerson(t *testing.T) {
	if d, err := ParseTable("t.csv", []byte(optionRows), Options{Task: "task", Ignore: []string{"id"}}); err != nil || d.Tasks() != 3 {
		t.Errorf("got %v, %v", d, err)
	}
}

func TestNoneIsAnOptionHoweverItIsWritten(t *testing.T) {
	const want = "-/- 20/1 30/1; 10/1 -/- 20/2"
	for name, file := range map[string]string{
		"zeros":         "task,choice,price,stops\n1,1,10,1\n1,0,20,2\n1,0,0,0\n2,0,30,1\n2,0,20,1\n2,1,0,0\n",
		"blanks":        "task,choice,price,stops\n1,1,10,1\n1,0,20,2\n1,0,,\n2,0,30,1\n2,0,20,1\n2,1,none,\n",
		"no chosen row": "task,choice,price,stops\n1,1,10,1\n1,0,20,2\n2,0,30,1\n2,0,20,1\n",
		"a label":       "choice,price1,stops1,price2,stops2\n1,10,1,20,2\nNone,30,1,20,1\n",
	} {
		if d, err := ParseTable("t.csv", []byte(file), Options{}); err != nil || wordChoices(d) != want {
			t.Errorf("%s: got %v, %v", name, err, d)
		}
	}
}

func TestRatingsAndRankingsAreComparedWithinAPerson(t *testing.T) {
	const want = "leek miso; miso pea; pea leek; pea miso"
	for _, c := range []struct {
		name, file string
		options    Options
	}{
		{"t.csv", "respondent,soup,stars\nAnn,pea,9\nAnn,leek,8\nAnn,miso,7\nBo,miso,2\nBo,pea,1\n", Options{Score: "stars"}},
		{"t.csv", "who,soup,rank\nAnn,pea,1\nAnn,leek,2\nAnn,miso,3\nBo,miso,1\nBo,pea,2\n", Options{Person: "who"}},
		{"t.csv", "respondent,leek,miso,pea\n1,2,3,1\n2,,1,2\n", Options{}},
		{"t.toi", "# ALTERNATIVE NAME 9: fish\n# ALTERNATIVE NAME 1: leek\n# ALTERNATIVE NAME 2: pea\n# ALTERNATIVE NAME 3: miso\r\n1: 2,1,3\n1: 3, 2\n4: {1,2}\n", Options{}},
	} {
		if d, err := ParseTable(c.name, []byte(c.file), c.options); err != nil || wordChoices(d) != want || len(d.Attributes[0].Values) != 3 {
			t.Errorf("%q: got %v, %v", c.file, err, d)
		}
	}
}

func TestTheReadingSaysWhatWasRecognised(t *testing.T) {
	d := must(ParseTable("t.csv", []byte(optionRows), Options{}))
	r := d.Reading
	if r.Layout != OptionRows || r.Choice != "chosen" || r.Task != "task" || r.Person != "" || len(r.LeftOut) != 3 || !slices.Equal(d.Attributes.Names(), []string{"price", "stops"}) {
		t.Errorf("got %#v", r)
	}
	if again := must(ParseTable("t.csv", []byte(optionRows), r.Options)).Reading; again.String() != r.String() {
		t.Errorf("its own options gave %v", again)
	}
	const dated = "day,size,stars\n28/10/2026,big,2\n29/10/2026,small,1\n28/10/2026,small,1\n"
	if d := must(ParseTable("t.csv", []byte(dated), Options{Score: "stars"})); !slices.Equal(d.Attributes.Names(), []string{"size"}) {
		t.Errorf("got %#v", d.Attributes)
	}
	if d := must(ParseTable("t.csv", []byte(dated), Options{Score: "stars", Keep: []string{"day"}})); len(d.Attributes) != 2 {
		t.Errorf("got %#v", d.Attributes)
	}
	if r := Unread("t.csv", []byte(dated), Options{}); len(r.Columns) != 3 {
		t.Errorf("got %#v", r)
	}
}

func TestAmountsAreNumbersHoweverTheyAreWritten(t *testing.T) {
	for cells, want := range map[string][]float64{
		"9,50 €|12 €|1.245 €":        {9.5, 12, 1245},
		"$950|$1,245|Free":           {0, 950, 1245},
		"EUR 9.5|EUR 12|EUR 1 245":   {9.5, 12, 1245},
		"$5 a month|free|$7 a month": {0, 5, 7},
		"1 day|2 days|10 days":       {1, 2, 10},
		"SKU 1|SKU 2|SKU 3":          nil,
		"512 GB|1 TB|2 TB":           nil,
	} {
		d := must(ParseTable("t.csv", []byte("price;stars\n"+strings.Replace(strings.Replace(cells, "|", ";1\n", 1), "|", ";2\n", 1)+";3\n"), Options{Score: "stars"}))
		if got, unit := d.Attributes[0].Numbers(); strings.EqualFold(unit, "free") || !slices.Equal(slices.Sorted(slices.Values(got)), want) {
			t.Errorf("%s: got %v", cells, d.Attributes)
		}
	}
}

func TestNumberedAttributesAreNoOptions(t *testing.T) {
	d := must(ParseTable("t.csv", []byte("set,y,x1,x2\n1,1,10,0\n1,0,20,1\n"), Options{Choice: "y", Task: "set"}))
	if got := wordChoices(d); got != "10/0 20/1" {
		t.Errorf("got %s", got)
	}
}

func TestBadSurveysNameTheCauseAndTheFlag(t *testing.T) {
	blocks := []byte("Teilnehmer,size,stars\n")
	for person := range 30 {
		blocks = fmt.Appendf(blocks, "%d,big,2\n%[1]d,small,1\n", 101+person)
	}
	for _, c := range []struct {
		name, file string
		options    Options
		want, hint string
	}{
		{"t.csv", strings.Replace(optionRows, "chosen", "Wahl", 1), Options{}, "no rating column", `--choice "Wahl"`},
		{"t.csv", strings.Replace(optionRows, "7,2,1,0", "7,2,1,1", 1), Options{Task: "task"}, "t.csv:5: this task has two chosen rows", "--person"},
		{"t.csv", "choice,price\n1,10\n1,20\n", Options{}, "nothing says from what", "--task"},
		{"t.csv", "choice,price_A,price_B\nA,1,2\nD,2,1\n", Options{}, `t.csv:3: the choice "D"`, "none"},
		{"t.csv", "choice,price1,price2\n0,1,2\n1,2,1\n", Options{}, "t.csv:2: the choice 0 may mean none", "label"},
		{"t.csv", "brand_A,brand_B,Q1\nx,y,A\ny,x,B\n", Options{}, "no rating column", `--choice "Q1"`},
		{"t.csv", "soup,place,who\na,1,1\nb,2,1\nc,3,1\na,2,2\nb,1,2\nc,3,2\n", Options{}, "no rating column", `--rank "place"`},
		{"t.csv", "task,choice,price\n1,,10\n1,,20\n", Options{}, `"choice" is empty in every row`, "fill"},
		{"t.csv", "price;stars\n475 €;1\n1.245 €;2\n", Options{Score: "stars"}, "could be 1.245 or 1245", "thousands"},
		{"t.csv", optionRows, Options{Choice: "price", Task: "task"}, `t.csv:2: "10" under "price"`, "write 1"},
		{"t.csv", optionRows, Options{Choice: "chosen", Score: "price"}, "cannot both", "--rank"},
		{"t.csv", string(blocks), Options{Score: "stars"}, "numbers blocks", `--person "Teilnehmer"`},
		{"t.soc", "# ALTERNATIVE NAME 1: leek\n1: 1,2\n", Options{}, "t.soc:2: alternative 2", "name each"},
		{"t.soc", "# ALTERNATIVE NAME 1: leek\n99999999999: 1\n", Options{}, "t.soc:2: the voters", "sample"},
		{"t.soc", "leek,pea\n", Options{}, "t.soc:1: this line is no ranking", "7: 2,1,3"},
	} {
		_, err := ParseTable(c.name, []byte(c.file), c.options)
		if input, ok := errors.AsType[*fault.Input](err); !ok || !strings.Contains(err.Error(), c.want) || !strings.Contains(input.Hint, c.hint) {
			t.Errorf("%q: got %#v, want %s", c.file, err, c.want)
		}
	}
}

func TestASpreadsheetsErrorIsNamedInAnyColumn(t *testing.T) {
	for column := range 7 {
		cells := strings.Split("8,1,2,0,20,1,55", ",")
		cells[column] = "#REF!"
		file := strings.Replace(optionRows, "8,1,2,0,20,1,55", strings.Join(cells, ","), 1)
		if _, err := ParseTable("t.csv", []byte(file), Options{}); err == nil || !strings.Contains(err.Error(), "t.csv:7: #REF!") {
			t.Errorf("in column %d: got %v", column, err)
		}
	}
}

func TestFoldsShareNoOptionAndLoseNoTask(t *testing.T) {
	d := must(ParseTable("t.csv", []byte(optionRows), Options{Person: "id"}))
	seen, tasks := map[int32]bool{}, 0
	for fold := 1; fold <= Folds; fold++ {
		for _, choice := range d.Choices(Only(fold), 1000) {
			if tasks++; seen[choice.Options[0]] {
				t.Errorf("%v is in two folds", choice)
			}
			seen[choice.Options[0]] = true
		}
	}
	if tasks != 3 {
		t.Errorf("the folds have %d tasks", tasks)
	}
}

func FuzzSurvey(f *testing.F) {
	f.Add("t.csv", optionRows, "id")
	f.Add("t.csv", "choice,price_bus,price_car,wait_bus\nbus,1,2,3\nnone,2,,1\n", "")
	f.Add("t.csv", "id,task,option,choice,price\n1,1,A,B,2\n1,1,B,B,#N/A\n", "")
	f.Add("t.csv", "who,a,b,c\n1,1,2,3\n2,3,,1\n", "who")
	f.Add("t.toc", "# ALTERNATIVE NAME 1: a\n# ALTERNATIVE NAME 2: b\n# ALTERNATIVE NAME 3: c\n2: 1,{2,3}\n", "")
	f.Fuzz(func(t *testing.T, name, file, person string) {
		d, err := ParseTable(name, []byte(file), Options{Person: person})
		if err != nil {
			if !errors.As(err, new(*fault.Input)) {
				t.Fatalf("%v is not an input error", err)
			}
			return
		}
		if back, err := decode(d.Encode()); err != nil || d.Rows() < 1000 && wordChoices(back) != wordChoices(d) {
			t.Fatalf("it did not survive storing: %v", err)
		}
	})
}
