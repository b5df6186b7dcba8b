package sheets

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"elicit/internal/table"
	"elicit/internal/text"
)

// A day counts from 1 January 1970. Where a sheet has no dates, days only count on from each other.
type day int

const secondsInDay = 24 * 60 * 60

func dayOf(t time.Time) day         { return day(t.Unix() / secondsInDay) }
func (d day) time() time.Time       { return time.Unix(int64(d)*secondsInDay, 0).UTC() }
func (d day) weekday() time.Weekday { return d.time().Weekday() }
func (d day) String() string        { return d.time().Format(time.DateOnly) }

// back returns the latest day, up to d, that is a whole number of periods from another.
func (d day) back(from day, period int) day { return d - day((int(d-from)%period+period)%period) }

// firstOn is a day with the given weekday.
func firstOn(weekday time.Weekday) day { return day(weekday + 3) }

func parseISO(s string) (day, bool) {
	t, err := time.Parse(time.DateOnly, s)
	return dayOf(t), err == nil
}

// The orders of a date's numbers.
const dayFirst, monthFirst = "dmy", "mdy"

// The names of weekdays and months in English, German, French, Spanish, Italian and Dutch, and the short forms that do not start them.
var (
	weekdayNames = strings.Fields(`sunday monday tuesday wednesday thursday friday saturday
		sonntag montag dienstag mittwoch donnerstag freitag samstag  dimanche lundi mardi mercredi jeudi vendredi samedi
		domingo lunes martes miércoles jueves viernes sábado  domenica lunedì martedì mercoledì giovedì venerdì sabato
		zondag maandag dinsdag woensdag donderdag vrijdag zaterdag  u m t weds r f s  d l m x j v s`)
	monthNames = strings.Fields(`january february march april may june july august september october november december
		januar februar märz april mai juni juli august september oktober november dezember
		janvier février mars avril mai juin juillet août septembre octobre novembre décembre
		enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre
		gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre
		januari februari maart april mei juni juli augustus september oktober november december`)
	fillers   = strings.Fields("st nd rd th er of de day d tag jour")
	plainDate = regexp.MustCompile(`\d{4}|\d[./-]\w+[./-]\d`)
	// noise is a week's number before a day, or a time after it.
	noise = regexp.MustCompile(`(?i)^((week|wk|kw) ?|w)\d+\W+|(^|[ T])\d\d?:\d\d.*$`)
)

// A weekdaySet has a bit for each weekday that a word may stand for: T is Tuesday or Thursday.
type weekdaySet uint8

func weekdaysOf(word string) (set weekdaySet) {
	for i, name := range weekdayNames {
		if strings.HasPrefix(name, word) {
			set |= 1 << (i % 7)
		}
	}
	return set
}

// allows reports whether d is one of the weekdays. The empty set allows any.
func (s weekdaySet) allows(d day) bool { return s == 0 || s&(1<<d.weekday()) != 0 }

// monthOf returns 0 for a word that is no month.
func monthOf(word string) int {
	return slices.IndexFunc(monthNames, func(name string) bool { return len(word) >= 3 && strings.HasPrefix(name, word) })%12 + 1
}

// A label is what a cell says about a day. Any part may be missing.
type label struct {
	weekdays           weekdaySet
	year, month, count int
	// A vague label may as well be a value: it has no year, and no word of three letters. A wordy one has words that are not understood.
	// In a doubtful one, nothing in the file shows whether the day or the month comes first.
	vague, wordy, doubtful bool
	initial                bool // A weekday's first letter alone.
}

// leapYear stands in for a year that is not known, since it has every date.
const leapYear = 2000

// date returns the day of a whole date that exists.
func (l label) date() (day, bool) { return l.in(0) }

// in is date, with a year for a label that has none.
func (l label) in(year int) (day, bool) {
	year = cmp.Or(l.year, year)
	t := time.Date(year, time.Month(l.month), l.count, 0, 0, 0, 0, time.UTC)
	return dayOf(t), year != 0 && int(t.Month()) == l.month && t.Day() == l.count
}

// follows reports whether l may be the day after another, or the Monday after a Friday.
func (l label) follows(before label) bool {
	d, dated := l.date()
	previous, datedBefore := before.date()
	switch {
	case dated && datedBefore:
		return d == previous+1 || d == previous+3 && d.weekday() == time.Monday
	case l.weekdays != 0 && before.weekdays != 0:
		return before.weekdays.next()&l.weekdays != 0 || before.weekdays&(1<<time.Friday) != 0 && l.weekdays&(1<<time.Monday) != 0
	case l.count == before.count+1:
		return l.weekdays == before.weekdays && (l.month == before.month || l.month*before.month == 0)
	}
	return l.count == 1 && before.count >= 28
}

func (s weekdaySet) next() weekdaySet { return (s<<1 | s>>6) & 0x7f }

// parseLabel reads a day as people write one: Mon, 2nd, Day 3, Mon 2 Mar, 02.03.26, 2026-03-02 07:00, or 46083.
// A whole date may have other words beside it, such as a weekday in any language.
func parseLabel(cell, order string) (label, bool) {
	const longest = 48
	t, err := time.Parse("20060102", cell)
	if serial, _ := strconv.Atoi(cell); serial > 36525 && serial < 73051 { // A workbook's date, in this century.
		t, err = time.Date(1899, 12, 30+serial, 0, 0, 0, 0, time.UTC), nil
	}
	if err == nil || len(cell) > longest {
		return label{year: t.Year(), month: int(t.Month()), count: t.Day()}, err == nil
	}
	l, ok := parseWords(table.Words(text.Fold(noise.ReplaceAllString(cell, ""))), order)
	return l, ok && (!l.wordy || l.year != 0 && plainDate.MatchString(cell) || l.month != 0 && l.weekdays != 0)
}

func parseWords(words []string, order string) (l label, ok bool) {
	var numbers []int
	for i, word := range words {
		// Mar is March unless a month follows it, and then a Tuesday.
		isMonth := monthOf(word) != 0 && len(words) > 1 && (i > 0 || weekdaysOf(word) == 0 || len(words) <= 3 && monthOf(words[len(words)-1]) == 0)
		switch n, err := strconv.Atoi(word); {
		case err == nil && len(word) == 4 && l.year == 0:
			if l.year = n; numbers == nil {
				order = monthFirst
			}
		case err == nil:
			numbers = append(numbers, n)
		case slices.Contains(fillers, word) && (numbers != nil || word != "th" && i < len(words)-1):
		case isMonth:
			l.month = monthOf(word)
		case weekdaysOf(word) != 0 && l.weekdays == 0 && !l.wordy:
			l.weekdays = weekdaysOf(word)
		default:
			l.wordy = true
		}
	}
	l, ok = l.with(numbers, order)
	l.initial = l.weekdays != 0 && len(words) == 1 && len(words[0]) == 1
	l.vague = l.year == 0 && !slices.ContainsFunc(words, func(word string) bool { return len(word) > 2 && word[0] > '9' })
	return l, ok
}

// with gives a label's numbers their parts, and reports whether they make a day.
func (l label) with(numbers []int, order string) (label, bool) {
	parts := []*int{&l.count, &l.month}
	if l.month != 0 || len(numbers) == 1 {
		parts = parts[:1]
	} else if order == monthFirst {
		slices.Reverse(parts)
	}
	if len(numbers) == len(parts)+1 && l.year == 0 && numbers[len(parts)] < 100 {
		l.year, numbers = 2000+numbers[len(parts)], numbers[:len(parts)]
	}
	if len(numbers) != len(parts) {
		return l, numbers == nil && l.weekdays != 0 && l.month == 0 && l.year == 0
	}
	for i, part := range parts {
		*part = numbers[i]
	}
	_, exists := l.in(leapYear)
	return l, exists || l.year == 0 && l.month == 0 && len(parts) == 1 && l.count <= maxPeriod
}

var yearAndMonth = regexp.MustCompile(`(?:^|\D)(19[7-9]\d|20\d\d)(?:-(0[1-9]|1[0-2])\b|\D|$)`)

// parseTitle finds the first month and year in a title, and the first day if it names one: "Week of 5 January 2026".
// With no order, it takes no day that could be read two ways.
func parseTitle(title, order string) (l label) {
	words := table.Words(text.Fold(title))
	for i := 0; i < len(words) && l.month == 0; i++ {
		l.month = monthOf(words[i])
		for _, end := range []int{min(i+2, len(words)), min(i+3, len(words))} {
			date, ok := parseWords(words[i:end], order)
			other, both := parseWords(words[i:end], cmp.Or(order, monthFirst))
			// In "5 Jan - 18 Jan", 18 is no year.
			whole := date.year != 0 && (end == len(words) || monthOf(words[end]) == 0)
			if ok && !date.wordy && (!both || other == date) && (whole || date.year == 0 && monthOf(words[i])+monthOf(words[end-1]) > 0) {
				l = label{year: date.year, month: date.month, count: date.count}
			}
		}
	}
	if m := yearAndMonth.FindStringSubmatch(title); m != nil {
		month, _ := strconv.Atoi(m[2])
		l.year, _ = strconv.Atoi(m[1])
		if l.month = cmp.Or(l.month, month); l.month == 12 && monthOf(words[max(0, slices.Index(words, m[1])-1)]) == 1 {
			l.year-- // 28 December to 10 January 2027.
		}
	}
	return l
}

// readLabels reads each distinct cell that may be a day. Unless an order of day and month is given,
// it takes the one for which there is more evidence. It returns "" for the order if there is as much for both.
func readLabels(sheets []table.Cells, order string) (map[string]label, string) {
	orders := map[string]map[string]label{dayFirst: {}, monthFirst: {}}
	seen := map[string]bool{}
	for _, s := range sheets {
		for _, cell := range append(slices.Concat(s.Rows...), s.Name) {
			if seen[cell] {
				continue
			}
			seen[cell] = true
			for order, labels := range orders {
				if l, ok := parseLabel(cell, order); ok {
					labels[cell] = l
				}
			}
		}
	}
	order = cmp.Or(order, []string{monthFirst, "", dayFirst}[1+cmp.Compare(evidence(orders[dayFirst]), evidence(orders[monthFirst]))])
	labels := orders[cmp.Or(order, dayFirst)]
	for cell, l := range labels {
		other, both := orders[monthFirst][cell]
		l.doubtful = order == "" && both && other != l
		labels[cell] = l
	}
	return labels, order
}

// evidence counts the dates, and once more those with the next day among them.
func evidence(labels map[string]label) (score int) {
	dates := map[day]bool{}
	for _, l := range labels {
		if d, ok := l.in(leapYear); ok && (l.year == 0 || l.wordy || l.weekdays.allows(d)) {
			dates[d] = true
		}
	}
	for d := range dates {
		if score++; dates[d+1] {
			score++
		}
	}
	return score
}
