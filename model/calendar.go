package model

import (
	"strings"
	"time"
)

// Dates returns the day of each index if all the labels are dates, written as 2027-02-01. Otherwise it returns nil.
func (x Axis) Dates() []time.Time {
	var dates []time.Time
	for _, label := range x.Labels {
		date, err := time.Parse(time.DateOnly, label)
		if err != nil {
			return nil
		}
		dates = append(dates, date)
	}
	return dates
}

// Weekdays returns the weekday of each index if all the labels are dates, or all start with
// a weekday's English name, as Mon, Tuesday and Wed2 do. Otherwise it returns nil.
func (x Axis) Weekdays() []time.Weekday {
	var days []time.Weekday
	for _, date := range x.Dates() {
		days = append(days, date.Weekday())
	}
	if days != nil {
		return days
	}
	for _, label := range x.Labels {
		day, ok := parseWeekday(strings.TrimRight(label, "0123456789 _-./"))
		if !ok {
			return nil
		}
		days = append(days, day)
	}
	return days
}

// WholeWeeks reports whether the axis runs from a Monday to a Sunday.
func (x Axis) WholeWeeks() bool {
	days := x.Weekdays()
	return days != nil && days[0] == time.Monday && days[len(days)-1] == time.Sunday
}

// parseWeekday reads a weekday's name, or its first three letters or more.
func parseWeekday(s string) (time.Weekday, bool) {
	for day := time.Sunday; day <= time.Saturday; day++ {
		if name := day.String(); len(s) >= 3 && len(s) <= len(name) && strings.EqualFold(s, name[:len(s)]) {
			return day, true
		}
	}
	return 0, false
}
