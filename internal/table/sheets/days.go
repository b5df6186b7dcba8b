package sheets

import (
	"maps"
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

// The names of weekdays and months in English, German, French, Spanish, Italian and Dutch.
var (
	weekdayNames = strings.Fields(`sunday monday tuesday wednesday thursday friday saturday
		sonntag montag dienstag mittwoch donnerstag freitag samstag  dimanche lundi mardi mercredi jeudi vendredi samedi
		domingo lunes martes miércoles jueves viernes sábado  domenica lunedì martedì mercoledì giovedì venerdì sabato
		zondag maandag dinsdag woensdag donderdag vrijdag zaterdag`)
	monthNames = strings.Fields(`january february march april may june july august september october november december
		januar februar märz april mai juni juli august september oktober november dezember
		janvier février mars avril mai juin juillet août septembre octobre novembre décembre
		enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre
		gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre
		januari februari maart april mei juni juli augustus september oktober november december`)
	fillers   = strings.Fields("st nd rd th er of de day d tag jour")
	timeOfDay = regexp.MustCompile(`(?i)[ T]\d\d?:\d\d.*$`)
)

// A weekdaySet has a bit for each weekday that a word may stand for: T is Tuesday or Thursday.
type weekdaySet uint8

func weekdaysOf(word string) (set weekdaySet) {
	for i, name := range weekdayNames {
		if strings.HasPrefix(name, word) && (len(word) > 1 || i < 7) {
			set |= 1 << (i % 7)
		}
	}
	return set
}

// allows reports whether d is one of the weekdays. The empty set allows any.
func (s weekdaySet) allows(d day) bool { return s == 0 || s&(1<<d.weekday()) != 0 }

func monthOf(word string) int {
	if i := slices.IndexFunc(monthNames, func(name string) bool { return len(word) >= 3 && strings.HasPrefix(name, word) }); i >= 0 {
		return i%12 + 1
	}
	return 0
}

// A label is what a cell says about a day. Any part may be missing.
type label struct {
	weekdays           weekdaySet
	year, month, count int
	// vague says that it may as well be a value: a bare number, or a letter or two.
	vague bool
}

func dateLabel(t time.Time) label {
	return label{year: t.Year(), month: int(t.Month()), count: t.Day()}
}

// date returns the day of a whole date that exists.
func (l label) date() (day, bool) {
	t := time.Date(l.year, time.Month(l.month), l.count, 0, 0, 0, 0, time.UTC)
	return dayOf(t), l.year != 0 && int(t.Month()) == l.month && t.Day() == l.count
}

// parseLabel reads a day as people write one: Mon, 2nd, Day 3, Mon 2 Mar, 02.03.26, 2026-03-02 07:00, or 46083.
func parseLabel(cell, order string) (l label, ok bool) {
	const longest = 48
	if cell == "" || len(cell) > longest {
		return l, false
	}
	parts := table.Words(text.Fold(timeOfDay.ReplaceAllString(cell, "")))
	if serial, err := strconv.Atoi(cell); err == nil && serial > 36525 && serial < 73051 { // A workbook's date, in this century.
		return dateLabel(time.Date(1899, 12, 30+serial, 0, 0, 0, 0, time.UTC)), true
	} else if t, err := time.Parse("20060102", cell); err == nil {
		return dateLabel(t), true
	}
	var numbers []int
	for i, part := range parts {
		switch n, err := strconv.Atoi(part); {
		case err == nil && len(part) == 4 && l.year == 0:
			if l.year = n; numbers == nil {
				order = monthFirst
			}
		case err == nil:
			numbers = append(numbers, n)
		case slices.Contains(fillers, part) && (numbers != nil || part != "th" && i < len(parts)-1):
		case monthOf(part) != 0 && len(parts) > 1 && (i > 0 || weekdaysOf(part) == 0 || len(parts) <= 3 && monthOf(parts[len(parts)-1]) == 0):
			l.month = monthOf(part)
		case weekdaysOf(part) != 0 && l.weekdays == 0:
			l.weekdays = weekdaysOf(part)
		default:
			return l, false
		}
	}
	l.vague = len(parts) == 1 && len(parts[0]) < 3
	return l, l.place(numbers, order)
}

// place gives a label's numbers their parts, and reports whether they make a day.
func (l *label) place(numbers []int, order string) bool {
	slots := []*int{&l.count, &l.month}
	if l.month != 0 || len(numbers) == 1 {
		slots = slots[:1]
	} else if order == monthFirst {
		slices.Reverse(slots)
	}
	if len(numbers) == len(slots)+1 && l.year == 0 && numbers[len(slots)] < 100 {
		l.year, numbers = 2000+numbers[len(slots)], numbers[:len(slots)]
	}
	if len(numbers) != len(slots) {
		return numbers == nil && l.weekdays != 0 && l.month == 0 && l.year == 0
	}
	for i, slot := range slots {
		*slot = numbers[i]
	}
	_, exists := l.date()
	return exists || l.year == 0 && l.count <= maxPeriod && (len(slots) == 1 || l.month >= 1 && l.month <= 12 && l.count <= 31)
}

// A calendar reads the days of one file.
type calendar struct {
	labels map[string]label
	order  string
	// doubt is a date that fits both orders, where nothing in the file settles it.
	doubt string
	// doubtful holds such dates that have no year, and may as well be values.
	doubtful map[string]bool
}

// evidence counts the dates, and once more those with the next day among them.
func (c *calendar) evidence() (score int) {
	dates := map[day]bool{}
	for _, l := range c.labels {
		if l.year == 0 {
			l.year, l.weekdays = leapYear, 0
		}
		if d, ok := l.date(); ok && l.weekdays.allows(d) {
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

// newCalendar takes the order of day and month for which there is more evidence, unless one is given.
func newCalendar(sheets []table.Cells, order string) *calendar {
	distinct := map[string]bool{}
	for _, s := range sheets {
		for _, cell := range slices.Concat(s.Rows...) {
			distinct[cell] = true
		}
	}
	read := func(order string) *calendar {
		c := &calendar{labels: map[string]label{}, doubtful: map[string]bool{}, order: order}
		for cell := range distinct {
			if l, ok := parseLabel(cell, order); ok {
				c.labels[cell] = l
			}
		}
		return c
	}
	if order != "" {
		return read(order)
	}
	c, other := read(dayFirst), read(monthFirst)
	switch forDay, forMonth := c.evidence(), other.evidence(); {
	case maps.Equal(c.labels, other.labels):
		c.order = ""
	case forMonth > forDay:
		return other
	case forMonth == forDay:
		for cell, l := range c.labels {
			if c.doubtful[cell] = other.labels[cell] != l; c.doubtful[cell] && l.year != 0 && cell > c.doubt {
				c.doubt = cell
			}
		}
	}
	return c
}

// monthIn finds a month and a year in a title, such as "Rota for March 2026". Either may be 0.
func monthIn(title string) (month, year int) {
	parts := table.Words(text.Fold(title))
	for i, part := range parts {
		n, _ := strconv.Atoi(part)
		if month == 0 {
			month = monthOf(part)
		}
		if year == 0 && len(part) == 4 && n >= 1970 && n < 2200 {
			if year = n; month == 0 && i+1 < len(parts) && strings.Contains(title, part+"-"+parts[i+1]) {
				month, _ = strconv.Atoi(parts[i+1])
			}
		}
	}
	return month, year
}
