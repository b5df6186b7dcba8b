package draft_test

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"elicit/internal/fault"
	"elicit/internal/table"
	"elicit/internal/table/draft"
	"elicit/internal/table/sheets"
	"elicit/model"
)

// drafted also checks that the file states the draft's problem, and takes its table as examples.
func drafted(t *testing.T, content string) (*draft.Draft, []sheets.Solution, error) {
	t.Helper()
	tab, err := table.Load("past.csv", []byte(content))
	if err != nil {
		return nil, nil, err
	}
	d, err := draft.New(tab, sheets.Options{})
	if err != nil {
		return nil, nil, err
	}
	p, err := model.ParseProblem("p.yaml", d.File)
	if err != nil {
		t.Fatalf("%v in\n%s", err, d.File)
	}
	if err := errors.Join(p.Widens(d.Problem), d.Problem.Widens(p)); err != nil {
		t.Fatalf("%v in\n%s", err, d.File)
	}
	rows, err := sheets.Read(tab, p, sheets.Options{})
	if err != nil {
		t.Fatalf("%v with\n%s", err, d.File)
	}
	return d, slices.Collect(rows.All), nil
}

func TestHeadingsBecomeArrays(t *testing.T) {
	// Column i holds i, so each want shows which column went where.
	for header, want := range map[string]string{
		"r[0][0],r[0][1],r[1][0],r[1][1]":                 "r[0][0]=0 r[0][1]=1 r[1][0]=2 r[1][1]=3",
		"r[Mon][on call],r[Tue][on call]":                 "r[Mon][on call]=0 r[Tue][on call]=1",
		"q10,q2,q1,size":                                  `q["1"]=2 q["2"]=1 q["10"]=0 size=3`,
		"x_1,x_0,y_0,y_1":                                 "x[0]=1 x[1]=0 y[0]=2 y[1]=3",
		"Mon early,Mon late,Tue early,Tue late,Ward size": "past[Mon][early]=0 past[Mon][late]=1 past[Tue][early]=2 past[Tue][late]=3 Ward size=4",
		"Mon,Tue,Wed,cost":                                "past[Mon]=0 past[Tue]=1 past[Wed]=2 cost=3",
		"day1_shift1,day1_shift2,day2_shift1,day2_shift2": "past[day 1][shift 1]=0 past[day 1][shift 2]=1 past[day 2][shift 1]=2 past[day 2][shift 2]=3",
		"engine size,engine type":                         "engine size=0 engine type=1",
		"g[0][0],g[0][1],g[1][0]":                         "g[0][0]=0 g[0][1]=1 g[1][0]=2",
		"x,x1,x2":                                         "x=0 x1=1 x2=2",
		"<b>x</b>,a: b,ключ":                              "<b>x</b>=0 a: b=1 ключ=2",
	} {
		row := strings.Join(strings.Split("0123456789", "")[:strings.Count(header, ",")+1], ",")
		d, rows, err := drafted(t, header+"\n"+row+"\n")
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, b := range rows[0].Assignment {
			got = append(got, fmt.Sprintf("%s=%d", d.Problem.Label(b.Var), b.Value))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s:\n got %s\nwant %s", header, strings.Join(got, " "), want)
		}
	}
}

func TestDomainsAndNotes(t *testing.T) {
	d, _, err := drafted(t, `Week;Date;nurse;channel;engine;who;doors;spare;Begins
1;x;1;16;3,5;Ann;2;;2027-01-04
2;x;4;30;4,5;bob;3;;2027-01-11
3;x;2;44;3,5;Bob;n/a;;2027-01-18
4;x;1;58;4,50;;4;;2027-01-25
5;x;1;16;4,5;no;2;;2027-02-01
`)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, v := range d.Problem.Variables {
		got = append(got, v.Name+": "+v.Domain.String())
	}
	got = append(got, d.Notes...)
	want := []string{
		"nurse: 1..4", "channel: 16, 30, 44, 58", "engine: 3.5, 4.5", "who: Ann, bob, no", "doors: 2..4",
		`Left out "Week": it counts the rows.`,
		`Left out "Date": its heading suggests bookkeeping.`,
		`"n/a" on line 4 is read as a missing number.`,
		`Left out "spare": it is empty.`,
		`Left out "Begins": it dates each row.`,
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestSlipsAreMendedOrNoted(t *testing.T) {
	d, rows, err := drafted(t, "early,late\nCoral,no\nCoral,yes\nCoral,no\nCoral.,Y\nCorla,no\nAmber,yes\n")
	if err != nil {
		t.Fatal(err)
	}
	got := append(slices.Clone(d.Notes), d.Problem.Variables[0].Domain.String(), string(d.Problem.Values(rows[3].Assignment).AppendJSON(nil)))
	want := []string{
		`"Coral." on line 5 is read as "Coral".`,
		`"Corla" on line 6 counts as a value of its own: mend the cell if it means "Coral".`,
		`"Y" on line 5 is read as "yes".`,
		"Amber, Coral, Corla", `{"early":"Coral","late":"yes"}`,
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestOrdersBecomeOptions(t *testing.T) {
	orders := bytes.NewBufferString("Order no,Customer,engine,roof,http2,http3,radio,Price,Freight cost\n")
	for i := range 24 {
		engine, roof, http2, http3 := i%3, i/3%2, i/6%2, i/12
		fmt.Fprintf(orders, "%d,C%d,%s,%s,%d,%d,1,%d,%d\n", 100+2*i, i%5, []string{"petrol", "diesel", "electric"}[engine], []string{"", "x"}[roof],
			http2, http3, 9000+[]int{500, 0, 4000}[engine]+750*roof+20*http3, i*i%11)
	}
	d, _, err := drafted(t, orders.String())
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, v := range d.Problem.Spec().Variables {
		got = append(got, fmt.Sprint(v.Name, " ", v.Domain))
	}
	want := []string{
		`engine ["diesel", "electric", "petrol"]`, `roof ["no", "x"]`, "http2 0..1", "http3 0..1", "radio 0..1",
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %q, with %q", got, d.Notes)
	}
}

func TestNumbersThatAreReadAsNamesAreNoted(t *testing.T) {
	for cells, want := range map[string]int{"$12\n$15": 1, "3 kg\n4 kg": 1, "2.5\n3.5\nNaN": 1, "2.5\n3.5": 0, "V6\nV8": 0} {
		if d, _, err := drafted(t, "x\n"+cells+"\n"+cells); err != nil || len(d.Notes) != want {
			t.Errorf("%q: got %+v, %v", cells, d, err)
		}
	}
}

func TestAShortNoteIsNoTable(t *testing.T) {
	if _, _, err := drafted(t, "Dear Sam,\nThanks!\nAnn\n"); err == nil || !strings.Contains(err.Error(), "not a table") {
		t.Errorf("got %v", err)
	}
}

func FuzzNew(f *testing.F) {
	f.Add("Mon early,Mon late,Tue early,Tue late\nAnn,Bob,Bob,Ann\n")
	f.Add("id;x[1];x[2];day1_s2;size\n1;2;3;a'b;3,5\n2;;4;\"c\"\"\";1e3\n")
	f.Fuzz(func(t *testing.T, content string) {
		if _, _, err := drafted(t, content); err != nil {
			if _, ok := errors.AsType[*fault.Input](err); !ok {
				t.Fatal(err)
			}
		}
	})
}
