package sheets_test

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"elicit/internal/fault"
	"elicit/internal/table"
	"elicit/internal/table/draft"
	"elicit/internal/table/sheets"
	"elicit/model"
)

const week = "Mon, Tue, Wed, Thu, Fri, Sat, Sun"

// show writes a roster a person at a time, with - for a day off and ? for what is unassigned.
func show(p *model.Problem, a model.Assignment) string {
	var out strings.Builder
	for v, variable := range p.Variables {
		if v > 0 && variable.Index[1] == 0 {
			out.WriteString("/")
		}
		if value, ok := a.Value(model.Var(v)); ok {
			out.WriteString(strings.Replace(p.Literal(model.Var(v), value).String(), "off", "-", 1))
		} else {
			out.WriteString("?")
		}
	}
	return out.String()
}

func readAll(p *model.Problem, content string, o sheets.Options) (string, error) {
	f, err := table.Load("past.csv", []byte(content))
	if err != nil {
		return "", err
	}
	read, err := sheets.Read(f, p, o)
	if err != nil {
		return "", err
	}
	var shown []string
	for s := range read.All {
		shown = append(shown, show(p, s.Assignment))
	}
	return strings.Join(shown, " "), nil
}

// across is a header of days in January 2027, whose 4th is a Monday.
func across(first, last int) string {
	header := []string{"Nurse"}
	for d := first; d <= last; d++ {
		header = append(header, time.Date(2027, 1, d, 0, 0, 0, 0, time.UTC).Format(time.DateOnly))
	}
	return strings.Join(header, ",") + "\n"
}

func TestRostersAreLaidOverTheProblem(t *testing.T) {
	p := ward(t, []string{"Ann Li", "Bob"}, week)
	for _, c := range []struct {
		name, file, want string
		options          sheets.Options
	}{
		{name: "initials", file: ",M,T,W,T,F,S,S\nbob,E,e,L.,,REST,n/a,N\n", want: "???????/EEL--?N"},
		{name: "from a Wednesday", file: across(6, 12) + "Ann Li,E,E,L,,,N,N\nBob,L,,,,E,E,\n", want: "??EEL--/??L---E NN?????/E-?????"},
		{name: "a missing day", file: "Nurse,4 Jan 2027,5 Jan 2027,6 Jan 2027,8 Jan 2027\nBob,E,E,L,N\n", want: "???????/EEL?N??"},
		{name: "a joiner", file: across(4, 31) + "Ann Li" + strings.Repeat(",E", 28) + "\nBob" + strings.Repeat(",", 21) + ",L,,,,,,L\n",
			want: "EEEEEEE/??????? EEEEEEE/??????? EEEEEEE/??????? EEEEEEE/L-----L"},
		{name: "a leaver, skipped", file: across(4, 10) + "Ann Li,E\nZed,L\nBob,,N\n", options: sheets.Options{Skip: []string{"zed"}}, want: "E------/-N-----"},
		{name: "an empty form", file: across(4, 10) + "Bob,E\n" + across(11, 17) + "Bob\n", want: "???????/E------"},
		{name: "names last", file: week + ",Nurse\nE,,,,,,L,Bob\n", want: "???????/E-----L"},
		{name: "a date in the corner", file: "4.1.2027," + week + "\nBob,E,,,,,,L\n", want: "???????/E-----L"},
		{name: "totals of weekends", file: "Nurse," + week + ",Sat,Sun\nBob,E,,,,,,L,0,1\n", want: "???????/E-----L"},
		{name: "a date of printing", file: strings.TrimSpace(across(4, 10)) + ",M,,2027-03-30\nBob,E,,,,,,L,2\n", want: "???????/E-----L"},
		{name: "a list with a title and a footer", file: "Ward 3\nPrinted,2027-02-01\n\nShift,Date,Name\nE,2027-01-04,Bob\nL,2027-01-10,Bob\n,,2 shifts\n", want: "-------/E-----L"},
		{name: "teams", file: across(4, 10) + "Bob,E\n\n" + across(4, 10) + "Ann Li,L\n", want: "L------/E------"},
		{name: "one header", file: "Week,Nurse," + week + "\n1,Ann Li,E\n1,Bob,L\n2,Ann Li,N\n2,Bob,,E\n", want: "E------/L------ N------/-E-----"},
		{name: "parted names", file: "First name,Surname," + week + "\nAnn,Li,E\n", want: "E------/???????"},
		{name: "a row a shift", file: "Date,Shift,Nurse 1,Nurse 2\n2027-01-04,E,Ann Li,Bob\n2027-01-10,L,Bob,\n,N,Ann Li,\n", want: "E-----N/E-----L"},
		{name: "a given order", file: "Date,Shift,Nurse\n01/02/2027,E,Bob\n", options: sheets.Options{Dates: "mdy"}, want: "?????-?/?????E?"},
		{name: "leave", file: across(4, 10) + "Bob,E,AL,U,DO,E\n\nU,Urlaub\n", want: "???????/E??-E--"},
		{name: "a list with no years", file: "Date,Shift,Nurse\nMon 28 Dec,E,Bob\nSun 3 Jan,L,Bob\n", want: "-------/E-----L"},
		{name: "a year from the start", file: "Date,Shift,Nurse\n29/12,E,Bob\n03/01,L,Bob\n", options: sheets.Options{Start: "2026-12-28"}, want: "?------/?E----L"},
		{name: "a form for 31 days", file: "February 2027\nNurse,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31\nBob" + strings.Repeat(",E,,,,,,L", 4),
			want: strings.TrimSpace(strings.Repeat("???????/E-----L ", 4))},
		{name: "weeks, the newest first", file: "Week commencing 11 January 2027\nName," + week + "\nBob,N\nWeek ending,10.1.2027\nName," + week + "\nBob,E\n",
			options: sheets.Options{Dates: "dmy"}, want: "???????/E------ ???????/N------"},
		{name: "words beside the dates", file: "氏名,2027年1月4日(月),seg 5 Jan 2027,6 Jan 2027 (BH)\nBob,E,L,N\n", want: "???????/ELN????"},
		{name: "remarks", file: across(4, 10) + "Bob (bank),E*,\"\"\"\",L (swap)\n", want: "???????/EEL----"},
		{name: "a letter for a day off", file: across(4, 10) + "Bob,E,X,X,L,X,N,X\n", want: "???????/E--L-N-"},
		{name: "a day off in the key", file: across(4, 10) + "Bob,E,W,L\n\nW = Rest day\n", want: "???????/E-L----"},
		{name: "rows that are no people", file: across(4, 10) + "Events,,Audit\nAnn Li,E,L\nBob,L,E\nCovered?,ok,ok,ok,ok\nShifts:,E,Early,L,Late\n", want: "EL-----/LE-----"},
		{name: "hours beside each shift", file: ",Mon,,Tue,,Wed,\nName,Shift,Hrs,Shift,Hrs,Shift,Hrs\nBob,E,8,,,N,10\n", want: "???????/E-N????"},
		{name: "an export", file: "Shift ID,Date,Staff group,Shift name,Assigned to\n7,2027-01-04,RN,E,Bob\n8,2027-01-04,RN,L,Ann Li\n9,2027-01-10,RN,N,Bob\n", want: "L------/E-----N"},
		{name: "a list with no header", file: "2027-01-04,Bob,E\n2027-01-10,Bob,L\n", want: "-------/E-----L"},
		{name: "French initials", file: "Nom,M,M,J,V,S,D\n\"Li, Ann\",E,L\n", want: "?EL----/???????"},
		{name: "days from 0", file: "Nurse,0,1,2,3,4,5,6\nBob,E,L\n", want: "???????/EL-----"},
		{name: "demand above the people", file: across(4, 10) + "Min,2,2,2\n\nAnn Li,E,E,E\nBob,E,L,L,L\n", want: "EEE----/ELLL---"},
		{name: "ones and zeros", file: ",Mon,,Tue,,Wed,\nName,E,L,E,L,E,L\nBob,1,0,0,0,0,1\n", want: "???????/E-L????"},
		{name: "a name on its first row", file: "Name,Date,Shift\nBob,2027-01-04,E\n,2027-01-05,L\n,2027-01-10,N\n", want: "-------/EL----N"},
		{name: "dates as titles", file: "Shift,Name\n4 Jan 2027\nE,Bob\nL,Ann Li\n10 Jan 2027\nN,Bob\n", want: "L------/E-----N"},
		{name: "a key under the weekdays", file: "Day,Bob\nMon,E\nTue\nWed\nThu\nFri\nSat\nSun,L\n\nL,Late\n", want: "???????/E-----L"},
		{name: "a row a solution", file: "Ann Li " + strings.ReplaceAll(week, ", ", ",Ann Li ") + ",Bob " + strings.ReplaceAll(week, ", ", ",Bob ") + "\nE,,,,,,,L,,,,,,\n", want: "E------/L------"},
	} {
		if got, err := readAll(p, c.file, c.options); got != c.want {
			t.Errorf("%s: got %s, %v, want %s", c.name, got, err, c.want)
		}
	}
}

func TestWhatCannotBeReadIsRefusedWithItsPlace(t *testing.T) {
	p := ward(t, []string{"Ann", "Bob"}, "Mon, Tue, Wed, Thu, Fri")
	for file, want := range map[string]string{
		across(4, 8) + "Ann,E\nZed,L\n":                                       `past.csv:3: the problem has no nurse "Zed"`,
		across(4, 8) + ",E,L\n,L,E\n":                                         "past.csv:1: there are days across, and no names",
		across(4, 8) + "Ann,E,X\n":                                            `past.csv:2: "X" in C2 is not a value of roster`,
		across(4, 8) + "Ann,E,#REF!\n":                                        "past.csv:2: C2: #REF! in a roster",
		across(4, 8) + "Ann,E,L\n,L,E\n":                                      "past.csv:3: there are shifts with no name in A3",
		across(4, 10) + "Ann,E,,,,,L\n":                                       "past.csv:2: G2 is on a Saturday",
		"N,2027-01-04,2027-01-05,2027-01-66,2027-01-07,2027-01-08\nAnn,E,E,E": `past.csv:1: D1 has shifts, and its heading "2027-01-66" is not a day`,
		across(4, 8) + "Ann\nBob\n":                                           "past.csv: the roster is empty",
		"Nurse,Mon 4.1.2027,Tue 5.1.2027,Thu 6.1.2027\nAnn,E,E,E\n":           "past.csv:1: 2027-01-06 is a Wednesday",
		"N,2027-01-04,2027-01-05,2027-06-01,2027-01-07,2027-01-08\nAnn,E":     "past.csv:1: the dates are out of order",
		"Date,Shift,Nurse\n01/02/2027,E,Ann\n":                                "past.csv: in 01/02/2027, either the day or the month",
		"Date,Shift,Nurse\n4 Jan,E,Ann\n":                                     `past.csv:2: "4 Jan" is not a date`,
		"Date,Shift,Nurse\n2027-01-04,E,Ann\n2027-01-04,L,Ann\n":              `past.csv:3: Ann has both "E" in B2 and "L" in B3`,
	} {
		_, err := readAll(p, file, sheets.Options{})
		if input, ok := errors.AsType[*fault.Input](err); !ok || !strings.HasPrefix(err.Error(), want) || input.Hint == "" {
			t.Errorf("%q: got %v, want %s", file, err, want)
		}
	}
}

func TestDraftsOfRosters(t *testing.T) {
	for _, c := range []struct {
		file    string
		options sheets.Options
		want    []string
	}{
		{"März 2026\nName;1;2;3;4;5;6;7;Std.\nMüller, Anna;F;F;S;frei;frei;N;N;40\nMeier, Jo;S;S;frei;F;F;S;frei;38,5\n\nF;Früh;06:00;14:00\nN = Nacht, 9,5 h\n", sheets.Options{},
			[]string{`["Müller, Anna", "Meier, Jo"]`, "[2026-03-08, ", "[off, F, N, S]", "{minutes: {F: 480, N: 570}}", `no length for "S"`}},
		{"Date,Nurse 1,Nurse 2\n2027-01-04,E,L\n2027-01-05,L,E\n2027-01-06,E,\n", sheets.Options{}, []string{"labels: [Nurse 1, Nurse 2]"}},
		{"Staff no,Name,Date,Start,End\n7,Ann,1/4/27,07:00,15:00\n8,Bob,1/5/27,15:00,23:30\n", sheets.Options{}, []string{"[Ann, Bob]", `{"07:00": 480, "15:00": 510}`}},
		{"Name,Start,End\nAnn,2027-01-04 07:00,2027-01-04 15:00\nBob,2027-01-04 21:00,2027-01-05 07:00\nAnn,2027-01-07 07:00,2027-01-07 15:00\n", sheets.Options{}, []string{`[off, "07:00", "21:00"]`}},
		{across(4, 10) + "Ann,1,2,AL,1\nBob,2,AL,1,2\nCy,1,1,2,2\nTotal,3,2,2,3\n", sheets.Options{}, []string{"[Ann, Bob, Cy]"}},
		{across(4, 10) + "Ann,1,2,,1\nBob,2,,1,2\nCy,1,1,2,2\nOn duty,3,2,2,3,0,0,0\n", sheets.Options{}, []string{"[Ann, Bob, Cy]"}},
		{across(4, 10) + "Ann,E,sick,,A/L\nBob,L,E,RH,E\n", sheets.Options{}, []string{"[off, E, L]", `"sick" is read as leave`}},
		{strings.Repeat("Class\nPeriod,Mon,Tue,Wed\n1,art,maths,art\n2,maths,art,art\n", 2), sheets.Options{}, []string{"2 rosters of 2 periods by 3 days"}},
		{across(4, 10) + "Reds,home,away,home\nBlues,away,home,away\n", sheets.Options{}, []string{"[off, away, home]"}},
		{"Name,Mon 1,Tue 2,Wed 3\nAnn,E,E,L\nJan,E\nName,Mon 8,Tue 9,Wed 10\nAnn,L,E,L\nJan,E\n", sheets.Options{}, []string{"[Mon, Tue, Wed]"}},
		{"Date,Early,Late\n2027-01-04,amber,blue\n2027-01-05,blue,amber\n2027-01-06,amber,\n", sheets.Options{}, []string{"name: shift, labels: [Early, Late]", "[nobody, amber, blue]"}},
		{across(4, 17) + "Ann,E,L\nBob,,,,,,,,L,E\n", sheets.Options{Period: 7}, []string{"2 rosters of 2 people by 7 days", "[2027-01-18, "}},
		{across(4, 17) + "Ann,E,L\nBob,,,,,,,,L,E\n", sheets.Options{Start: "2027-01-06", Period: 7}, []string{"[2027-01-20, "}},
		{"Date,engine,gears\n2027-01-04,petrol,manual\n2027-01-05,diesel,auto\n2027-01-06,petrol,auto\n", sheets.Options{}, []string{"3 solutions, one a row"}},
		{"Date,roof,towbar\n2027-01-04,yes,no\n2027-01-05,no,no\n2027-01-06,no,yes\n", sheets.Options{}, []string{"3 solutions, one a row"}},
		{"Date,roof,bed\n2027-01-04,pro,plus\n2027-01-05,plus,pro\n2027-01-05,pro,pro\n2027-01-20,pro,plus\n2027-01-06,pro,pro\n", sheets.Options{}, []string{"5 solutions, one a row"}},
		{"Date,engine,roof,bed,awning\n2027-01-04,petrol,x,,x\n2027-01-05,diesel,,x,\n2027-01-06,petrol,x,x,\n2027-01-07,petrol,,,\n", sheets.Options{}, []string{"4 solutions, one a row", "blank: no"}},
		{"date,who,shift\n0,1,1\n1,0,1\n", sheets.Options{}, []string{"2 solutions, one a row"}},
		{"Run,Ann 2027-01-04,Ann 2027-01-05,Ann 2027-01-06,Bob 2027-01-04,Bob 2027-01-05,Bob 2027-01-06\nfirst,E,L,E,L,E,L\n", sheets.Options{}, []string{"1 solution, one a row"}},
		{",Mon,,Tue,,Wed,\nName,In,Out,In,Out,In,Out\nAnn,07:00,15:00,,,21:00,07:00\nBob,,,07:00,15:00\n", sheets.Options{}, []string{"[Ann, Bob]", `"21:00-07:00": 600`}},
		{"Date,Early 1,Early 2,Late\n2027-01-04,Ann,Bob,Cy\n2027-01-05,Cy,Ann,Bob\n2027-01-06,Bob,Cy,Ann\n", sheets.Options{}, []string{"[Ann, Bob, Cy]", "[off, Early, Late]"}},
		{across(4, 10) + "Ann,E,L\nBob,L,E\nBoss,Office,Office,Office\n", sheets.Options{}, []string{`though their shifts are mostly their own: "Boss"`}},
		{across(4, 10) + "Ann,S,S,S,S,S\nBob,M,M,M,M,M,S\nCy,M,S\n", sheets.Options{}, []string{"[Ann, Bob, Cy]"}},
		{across(4, 10) + "Ann,D1,D2,D3,,D1\nBob,D2,D3,D1\n", sheets.Options{}, []string{"[Ann, Bob]", "[off, D1, D2, D3]"}},
		{across(4, 10) + "Eva Early,E,L,L,L\n\"Key, Jo\",L,E,E,E\nBob,E,L\n", sheets.Options{}, []string{"1 roster of 3 people"}},
		{"Date,1001,1008\n2027-01-04,E,L\n2027-01-05,L,E\n2027-01-06,E,\n\n9-5,Office\n", sheets.Options{}, []string{"1 roster of 2 people by 3 days"}},
		{"Date,Crew cab,Heavy duty\n2027-01-04,long,plus\n2027-01-09,short,pro\n", sheets.Options{}, []string{"2 solutions, one a row"}},
		{"Date,Agent,RAM,trim\n2027-01-04,Ann,8,plus\n2027-01-09,Bob,16,pro\n", sheets.Options{}, []string{"2 solutions, one a row"}},
		{"Name," + week + "\nAnn,E,L,,E,,,\n", sheets.Options{}, []string{"1 roster of 1 person"}},
		{"Sale,roof,bed\n40001,pro,plus\n40002,plus,pro\n40003,pro,pro\n", sheets.Options{}, []string{"3 solutions, one a row"}},
		{"Week," + week + "\n1,a,b,a,b,a,b,a\n2,b,a,b,a,b,a,b\n", sheets.Options{}, []string{"2 solutions, one a row", "--layout across"}},
	} {
		d := must(draft.New(must(table.Load("past.csv", []byte(c.file)))(t), c.options))(t)
		for _, want := range c.want {
			if !bytes.Contains(d.File, []byte(want)) {
				t.Errorf("%s lacks %s", d.File, want)
			}
		}
	}
}

func TestAWallCalendarIsRefused(t *testing.T) {
	f := must(table.Load("past.csv", []byte("February 2027\n1,2,3,4,5,6,7\nAnn,Bob,Cy,Ann,Bob,Cy,Ann\n8,9,10,11,12,13,14\nBob,Cy,Ann,Bob,Cy,Ann,Bob\n")))(t)
	if _, err := draft.New(f, sheets.Options{}); err == nil || !strings.Contains(err.Error(), "no names beside them") {
		t.Errorf("got %v", err)
	}
}

func TestRandomShiftsShowNoPeriod(t *testing.T) {
	for seed := range uint64(20) {
		rng := rand.New(rand.NewPCG(seed, 1))
		h := randomHistory(rng)
		for _, row := range h.cells {
			for d := range row {
				row[d] = []string{"E", "L", ""}[rng.IntN(3)]
			}
		}
		outline := must(sheets.Survey(must(table.Load("past.csv", asCSV(h.grid(0, len(h.cells[0]), h.format))))(t), sheets.Options{}))(t)
		if !strings.Contains(outline.Notes[0], "nothing in the file") {
			t.Errorf("seed %d: %s", seed, outline.Notes[0])
		}
	}
}

func TestWhatIsWrittenReadsBack(t *testing.T) {
	for _, variables := range []string{
		`{name: r, axes: [{name: nurse, labels: [Zoë, "=1+1", Total]}, [2027-02-01, 2027-02-02, 2027-02-03]], domain: [off, "@E", "08"], blank: off}`,
		`{name: r, axes: [[Sat, Sun], {name: shift, labels: [early, late]}], domain: [amber, blue]}`,
		`{name: r, shape: [3, 9], axes: [nurse, day], domain: 0..9}`,
		`{name: r, axes: [{name: day, labels: [a, b, c]}, [early, late], {name: post, labels: [1, 2]}], domain: 1..7}`,
		`{name: r, axes: [[Mon1, Tue1, Wed1, Thu1, Fri1, Mon2], [Ann, Mo]], domain: [M, T, W, F]}`,
		`{name: x, shape: [2, 2], domain: -3..3}, {name: "+size", domain: ["-", big]}`,
	} {
		p, rng := must(model.ParseProblem("p.yaml", []byte("variables: ["+variables+"]")))(t), rand.New(rand.NewPCG(1, 2))
		solutions := make([]model.Assignment, 3)
		for i := range solutions {
			for v, variable := range p.Variables {
				solutions[i] = append(solutions[i], model.Binding{Var: model.Var(v), Value: variable.Domain.At(rng.IntN(variable.Domain.Len()))})
			}
		}
		for _, name := range []string{"next.csv", "next.xlsx"} {
			var file bytes.Buffer
			must(0, sheets.Write(&file, name, p, solutions...))(t)
			read, err := sheets.Read(must(table.Load(name, file.Bytes()))(t), p, sheets.Options{})
			same := func(s sheets.Solution, a model.Assignment) bool { return slices.Equal(s.Assignment, a) }
			if err != nil || !slices.EqualFunc(slices.Collect(read.All), solutions, same) || !sheets.Written(name, file.Bytes(), p) {
				t.Errorf("%s as %s: %v", variables, name, err)
			}
			if name == "next.csv" && (bytes.Contains(file.Bytes(), []byte("\n=")) || bytes.Contains(file.Bytes(), []byte(",@"))) {
				t.Errorf("a cell could run:\n%s", &file)
			}
		}
	}
}

func TestLeaveIsWrittenAndReadsBackAsAbsence(t *testing.T) {
	p := ward(t, []string{"Ann"}, "Mon, Tue, Wed")
	var file bytes.Buffer
	must(0, sheets.Write(&file, "next.csv", p, model.Assignment{{Var: 0, Value: 1}, {Var: 2, Value: 0}}))(t)
	if got, err := readAll(p, file.String(), sheets.Options{}); got != "E?-" || !sheets.Written("next.csv", file.Bytes(), p) {
		t.Errorf("got %s, %v, from %s", got, err, &file)
	}
}

func TestAnEmptyFormCanBeGivenBack(t *testing.T) {
	p := must(sheets.Redate(ward(t, staff, week), "2027-03-01"))(t)
	var form bytes.Buffer
	must(0, sheets.Write(&form, "leave.csv", p, nil))(t)
	filled := strings.Replace(form.String(), "Ana,,", "Ana,annual leave,E", 1)
	given, _, err := sheets.Given(must(table.Load("leave.csv", []byte(filled)))(t), ward(t, staff, week), sheets.Options{})
	if got := show(p, given.Assignment); err != nil || !strings.HasPrefix(got, "-E?????/???????") || given.Start != "2027-03-01" || len(given.Leave) != 1 {
		t.Errorf("got %s from %s, %v", got, given.Start, err)
	}
}

func TestAGivenRowNeedsOnlyItsOwnColumns(t *testing.T) {
	p := must(model.ParseProblem("p.yaml", []byte("variables: [{name: roof, domain: 0..1}, {name: bed, domain: 0..1}, {name: seats, domain: 2..5}]")))(t)
	for file, want := range map[string]string{"seats,bed\n4,\n": `{"seats":4}`, "seats,rof\n4,1\n": "{}"} {
		given, _, err := sheets.Given(must(table.Load("given.csv", []byte(file)))(t), p, sheets.Options{})
		if got := string(p.Values(given.Assignment).AppendJSON(nil)); got != want || (err != nil) != (want == "{}") {
			t.Errorf("%q: got %s, %v", file, got, err)
		}
	}
}

func TestLeaveMayBeAListOfRanges(t *testing.T) {
	p := ward(t, []string{"Ann", "Bob"}, strings.Trim(across(4, 17), "Nurse,\n"))
	for file, want := range map[string]string{
		"Name,From,To\nBob,2027-01-26,2027-01-28\n":                            "2027-01-18 ??????????????/????????---???",
		"Name,First day,Last day,Reason\nAnn,2027-01-05,,dentist\n":            "2027-01-04 ?-????????????/??????????????",
		"Name,From,To\nAnn,2026-12-30,2027-01-05\nBob,2027-03-01,2027-03-09\n": "2027-01-04 --????????????/??????????????",
		"Name,2027-01-05,2027-01-12\nAnn,AL,\nBob,,off\n":                      "2027-01-04 ?-????????????/????????-?????",
	} {
		given, _, err := sheets.Given(must(table.Load("leave.csv", []byte(file)))(t), p, sheets.Options{})
		if got := given.Start + " " + show(p, given.Assignment); err != nil || got != want {
			t.Errorf("%q: got %s, %v", file, got, err)
		}
	}
}

func TestTheCellsAtFaultAreMarked(t *testing.T) {
	p := ward(t, []string{"Ann"}, week)
	nights := must(p.ParseConstraint(`count(roster[0][0] == "N", roster[0][1] == "N", roster[0][2] == "N") <= 1`))(t)
	rows := [][]string{append([]string{"Nurse"}, strings.Split(week, ", ")...), {"Ann", "N", "E", "N"}}
	for want, data := range map[string][]byte{"Sheet1 [B2 D2]": asCSV(rows), "Rota 1 [C3 E3]": asWorkbook(t, rows)} {
		f := must(table.Load("past", data))(t)
		solution := slices.Collect(must(sheets.Read(f, p, sheets.Options{}))(t).All)[0]
		var marked bytes.Buffer
		must(0, sheets.Mark(&marked, f, p, solution.Faults([]model.Constraint{nights})))(t)
		book := must(table.OpenWorkbook(marked.Bytes()))(t)
		sheet := must(book.GetCellValue("Breaches", "A2"))(t)
		red := slices.DeleteFunc(strings.Fields("B2 C2 D2 C3 D3 E3"), func(cell string) bool { return must(book.GetCellStyle(sheet, cell))(t) == 0 })
		if got := fmt.Sprint(sheet, " ", red); got != want || !sheets.Marked(marked.Bytes()) || sheets.Marked(data) {
			t.Errorf("got %s, want %s", got, want)
		}
		if got, err := readAll(p, marked.String(), sheets.Options{}); got != "NEN----" {
			t.Errorf("the copy reads as %s, %v", got, err)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(across(4, 10) + "Ann,E,,L\nBob,N\nTotal,2,0,1\n\nE,7:00-15:00\n")
	f.Add("March 2026\n,1,2,3,4,5\n,S,M,T,W,T\nE,\"Ann, Bob\",Ann\n,,Bob\n")
	f.Add(",Mon,,Tue,,Wed,\nName,E,L,E,L,E,L\nAnn,x,,,x\nBob,,x\n")
	f.Add("Date,Shift,Name\n4/1/27,E,Ann\n,L,Bob\n13/1/27,N,Ann\n")
	f.Add("Day,Ann,Bob\nMon 4 Jan,E,L\nTue 5 Jan,L,\nWed 6 Jan,,E\n")
	p := ward(f, []string{"Ann", "Bob"}, week)
	f.Fuzz(func(t *testing.T, content string) {
		_, err := readAll(p, content, sheets.Options{})
		errs := []error{err}
		if file, err := table.Load("past.csv", []byte(content)); err == nil {
			_, _, errGiven := sheets.Given(file, p, sheets.Options{})
			_, errDraft := draft.New(file, sheets.Options{})
			errs = append(errs, errGiven, errDraft)
		}
		for _, err := range errs {
			if _, ok := errors.AsType[*fault.Input](err); err != nil && !ok {
				t.Fatal(err)
			}
		}
	})
}
