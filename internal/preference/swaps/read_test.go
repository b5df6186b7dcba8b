package swaps

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"elicit/events"
	"elicit/internal/fault"
	"elicit/model"
)

const flats = `size,rent,rating
big,1.5,good
small,1.5,poor
big,10,fair
small,10,poor
big,1.5,good
`

const pairs = `better.size,better.rent,worse.size,worse.rent
big,1.5,small,1.5
big,1.5,big,10
small,1.5,big,10
big,10,big,10
big,,small,10
`

func flatOptions() Options { return Options{Score: "rating", Order: []string{"poor", "fair", "good"}} }

func TestTablesAsPeopleSaveThemGiveTheCleanResult(t *testing.T) {
	forms := map[string]func(string) string{
		"semicolons and decimal commas": strings.NewReplacer(",", ";", "1.5", "1,5").Replace,
		"tabs":                          strings.NewReplacer(",", "\t").Replace,
		"windows":                       func(s string) string { return "\ufeff" + strings.ReplaceAll(s, "\n", "\r\n") },
		"title and blank rows":          func(s string) string { return "Flats seen\n\n" + strings.ReplaceAll(s, "\nsmall", "\n\nsmall") },
		"stray spaces":                  strings.NewReplacer(",", " , ").Replace,
		"letter case":                   strings.NewReplacer("good", "Good", "worse.size", "WORSE.Size", "\nbig,10", "\nBIG,10").Replace,
		"a full stop":                   strings.NewReplacer("\nsmall,1.5", "\nsmall.,1.5").Replace,
		"other spellings":               strings.NewReplacer("10", "10.0", "better.", "better_", "big,,", "big,N/A,").Replace,
	}
	for file, options := range map[string]Options{flats: flatOptions(), pairs: {}} {
		want := must(ParseTable("t.csv", []byte(file), options))
		for name, form := range forms {
			got, err := ParseTable("t.csv", []byte(form(file)), options)
			if err != nil || !reflect.DeepEqual(got.Attributes, want.Attributes) || !slices.Equal(got.cells, want.cells) || got.Census() != want.Census() {
				t.Errorf("%s: got %+v, %v, want %+v", name, got, err, want)
			}
		}
	}
}

func TestRowsAreCountedBySort(t *testing.T) {
	if got, want := must(ParseTable("t.csv", []byte(pairs), Options{})).Census(), (Census{Swaps: 2, InSwaps: 2, Wide: 1, Idle: 1, Incomplete: 1}); got != want {
		t.Errorf("pairs: got %+v, want %+v", got, want)
	}
	got := must(ParseTable("t.csv", []byte(flats+"huge,7,fair\nbig,10,\n?,10,good\n"), flatOptions())).Census()
	if want := (Census{Swaps: 5, InSwaps: 5, Idle: 1, Incomplete: 2}); got != want {
		t.Errorf("rated: got %+v, want %+v", got, want)
	}
}

func TestCutSparesNamesAndTheRating(t *testing.T) {
	d := must(ParseTable("t.csv", []byte("size,rent,stars\nbig,2,3\nbig,2.5,4\nbig,9,5\n"), Options{Score: "stars", Cut: new(2.0)}))
	want := model.Attributes{{Name: "size", Values: []string{"big"}}, {Name: "rent", Values: []string{"0", "1"}}}
	if !reflect.DeepEqual(d.Attributes, want) || d.Census().Swaps != 2 {
		t.Errorf("got %+v and %+v", d.Attributes, d.Census())
	}
}

func TestColumnsLeftOutAreNotStored(t *testing.T) {
	for file, options := range map[string]Options{
		"secret,size,stars\nsecret1,big,2\nsecret2,small,1\n":                                   {Score: "stars", Ignore: []string{"Secret"}},
		"secret,better.size,worse.size\nsecret1,big,small\n":                                    {},
		"better.secret,better.size,worse.secret,worse.size\nsecret1,big,secret2,small\n":        {Ignore: []string{"secret"}},
		"better.secret,better.size,worse.size\nsecret1,big,small\nsecret2,big,small\nx,a,big\n": {Ignore: []string{"better.secret"}},
	} {
		if d, err := ParseTable("t.csv", []byte(file), options); err != nil || bytes.Contains(d.Encode(), []byte("secret")) {
			t.Errorf("%q gave %+v, %v", file, d, err)
		}
	}
}

func TestBadTablesNameTheCause(t *testing.T) {
	stars := Options{Score: "stars"}
	for _, c := range []struct {
		file    string
		options Options
		want    string
	}{
		{flats + "big,10,good,7\n", flatOptions(), "t.csv:7: "},
		{flats, Options{Score: "ratng"}, `"ratng"`},
		{flats, Options{Score: "rating", Ignore: []string{"id"}}, `"id"`},
		{flats, Options{Score: "rating"}, `t.csv:2: the rating "good" is not a number`},
		{flats + "big,10,superb\n", flatOptions(), `t.csv:7: the rating "superb" is not one of the labels`},
		{flats, Options{Score: "rating", Order: []string{"poor", "Poor"}}, "twice"},
		{flats, Options{}, "no rating column is named"},
		{pairs, Options{Order: []string{"a"}}, "none is named"},
		{strings.Replace(pairs, "worse.rent", "worse.rant", 1), Options{}, `"better.rent" has no partner`},
		{"better.a,worse.a\nx,x\n", Options{}, "nothing to compare"},
		{"a,b,stars\nx,x,1\nx,y,1\n", stars, "nothing to compare"},
		{"a,b,stars\nx,,1\n,y,2\nx,y,\n", stars, "every row has a missing cell"},
		{"hotel,a,stars\n1,x,1\n2,x,2\n3,y,3\n4,y,1\n", stars, `"hotel" is different in every row`},
		{"a,note,stars\nx,,1\ny,,2\nx,nice,3\n", stars, `"note" is empty in 2 of 3 rows`},
		{"a,stars\n1,1\n3,2\nlots,2\n", Options{Score: "stars", Cut: new(2.0)}, `t.csv:4: "lots"`},
		{"better.a,worse.a\n" + strings.Repeat("1,2\n", 20) + "1O,2\n", Options{}, `t.csv:22: "1O" is the only cell`},
		{"a,stars\n1,1\n1e300,2\n", stars, "t.csv:3: 1e+300 under"},
		{"stars\n1\n2\n", stars, "0 attributes"},
	} {
		_, err := ParseTable("t.csv", []byte(c.file), c.options)
		if input, ok := errors.AsType[*fault.Input](err); !ok || !strings.Contains(err.Error(), c.want) || input.Hint == "" {
			t.Errorf("%q: got %v, want %s", c.file, err, c.want)
		}
	}
}

func TestATestTableCountsEveryPair(t *testing.T) {
	d := must(ParseTable("t.csv", []byte(flats), flatOptions()))
	net := d.Fit(make([]events.ParentSet, 2), Whole)
	read := func(file string) (*Data, error) {
		path := filepath.Join(t.TempDir(), "test.csv")
		if err := os.WriteFile(path, []byte(file), 0o600); err != nil {
			t.Fatal(err)
		}
		return d.ReadTest(path, flatOptions())
	}
	test := must(read(`who,better.Rent,better.size,worse.rent,worse.size
a right swap,10,big,10,small
a wrong swap,10,big,1.5,big
a right wide pair,1.5,big,10,small
an unseen value,10,huge,10,small
a tie,10,big,10,big
a missing cell,10,,10,big
`))
	if got := d.Test(net, test); got.Right != 2 || got.Wrong != 1 || got.Unknown != 3 {
		t.Errorf("got %+v", got)
	}
	if _, err := read("better.size,worse.size\nbig,small\n"); err == nil || !strings.Contains(err.Error(), `no column for "rent"`) {
		t.Errorf("got %v", err)
	}
}

func FuzzTable(f *testing.F) {
	f.Add(pairs, "", false)
	f.Add(flats, "rent", true)
	f.Fuzz(func(t *testing.T, file, score string, cut bool) {
		options := Options{Score: score}
		if cut {
			options.Cut = new(2.0)
		}
		d, err := ParseTable("t.csv", []byte(file), options)
		if err != nil {
			if !errors.As(err, new(*fault.Input)) {
				t.Fatalf("%v is not an input error", err)
			}
			return
		}
		if back, err := decode(d.Encode()); err != nil || back.Census() != d.Census() {
			t.Fatalf("it did not survive storing: %v", err)
		}
	})
}
