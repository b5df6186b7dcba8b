package words

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"elicit/internal/ui/lists"
)

// A statement is one phrase, and the limit that each of its subjects has. It makes one sentence.
type statement struct {
	phrase
	// when names the days, unless it holds on all.
	when     string
	subjects dimension
	// contracts are the subjects that share a limit, most first. Exempt are those that have none, and could break one.
	contracts [][]claim
	exempt    []int
}

// A standing is a claim on all the days that it is made for.
type standing struct {
	claim
	when string
}

// gather joins claims, first over the days and then over their subjects.
func (r *roster) gather(claims []claim) (statements []statement) {
	type key struct {
		phrase
		limit
		subject int
		when    string
	}
	var standings []standing
	banned := map[int]set{}
	for _, same := range lists.Group(claims, func(c claim) key { return key{c.phrase, c.limit, c.subject, ""} }) {
		s := standing{joined(same), r.when(same)}
		standings = append(standings, s)
		for i := range r.duties {
			if _, object := r.doing(duty{values: 1 << i}); s.when == "" && s.noun == "" && !s.always && s.before == object {
				banned[s.subject] |= 1 << i
			}
		}
	}
	standings = shortestStretches(standings)
	for _, same := range lists.Group(standings, func(s standing) key { return key{phrase: s.anywhere(), when: s.when} }) {
		s := statement{phrase: same[0].phrase, when: same[0].when, subjects: r.people}
		if before, ok := strings.CutSuffix(s.after, " in any 7 days"); ok && strings.HasPrefix(s.when, ", starting") {
			s.after = before + " in a week"
		}
		if s.ofDays {
			s.subjects = r.days
		}
		bySubject := lists.Map(lists.Group(same, func(s standing) int { return s.subject }), func(own []standing) claim {
			return joined(lists.Map(own, func(s standing) claim { return s.claim }))
		})
		slices.SortFunc(bySubject, func(a, b claim) int { return cmp.Compare(a.subject, b.subject) })
		s.contracts = lists.Group(bySubject, func(c claim) limit { return c.limit })
		slices.SortStableFunc(s.contracts, func(a, b []claim) int { return cmp.Compare(len(b), len(a)) })
		s.exempt = slices.DeleteFunc(without(s.all(), subjectsOf(bySubject)), func(who int) bool {
			return s.contracts[0][0].least == unlimited.least && slices.ContainsFunc(s.needs[:], func(d set) bool { return d != 0 && d&^banned[who] == 0 })
		})
		statements = append(statements, s)
	}
	return statements
}

// anywhere is the phrase whatever its length, which for a run depends on the limit.
func (p phrase) anywhere() phrase {
	p.first, p.last, p.length = 0, 0, 0
	return p
}

func joined(claims []claim) claim {
	all := claims[0]
	all.sources = nil
	for _, c := range claims {
		all.limit, all.sources = all.within(c.limit), append(all.sources, c.sources...)
	}
	return all
}

func subjectsOf(claims []claim) []int {
	return lists.Map(claims, func(c claim) int { return c.subject })
}

func (r *roster) when(claims []claim) string {
	days := lists.Map(claims, func(c claim) int { return c.day })
	slices.Sort(days)
	days = slices.Compact(days)
	all, on := lists.Span(claims[0].first, claims[0].last), "on "
	if claims[0].length > 1 {
		on = "starting on "
	}
	switch others := without(all, days); {
	case len(others) == 0:
		return ""
	case len(others) < len(days):
		return ", except " + on + r.days.list(others, all)
	case claims[0].length > 1:
		return ", " + on + r.days.list(days, all)
	}
	return " " + on + r.days.list(days, all)
}

// shortestStretches turns bans on stretches of 1 day, 2 days and so on into a least length.
func shortestStretches(standings []standing) []standing {
	type key struct {
		phrase
		subject int
	}
	slices.SortStableFunc(standings, func(a, b standing) int {
		return cmp.Compare(map[bool]int{true: a.most}[a.stretch], map[bool]int{true: b.most}[b.stretch])
	})
	least := map[key]int{}
	for i := range standings {
		s := &standings[i]
		switch k := (key{s.anywhere(), s.subject}); {
		case !s.stretch:
		case s.when == "" && s.most == max(1, least[k]):
			least[k] = s.most + 1
			s.limit = limit{least[k], unlimited.most}
		default:
			s.phrase, s.limit = phrase{verb: s.verb, before: "a stretch of just " + Count(s.most, s.noun) + s.after}, unlimited
		}
	}
	return standings
}

func (s statement) all() []int { return lists.Span(0, len(s.subjects.labels)-1) }

// general reports whether it is clearly shorter to say who is exempt than who is bound.
func (s statement) general() bool {
	const clearly = 2
	return clearly*len(s.exempt) <= len(s.contracts[0]) && len(s.subjects.labels) > 1
}

func (s statement) nobody() string {
	if s.subjects.noun == "" {
		return "Nobody"
	}
	return "No " + s.subjects.noun
}

func (s statement) but() string {
	if len(s.exempt) == 0 {
		return ""
	}
	return " but " + s.subjects.list(s.exempt, s.all())
}

// amount words a number of the phrase's things.
func (s statement) amount(qualifier, number string) string {
	noun := s.noun
	if number != "1" && noun != " " {
		noun = plural(noun)
	}
	return s.before + qualifier + strings.TrimSpace(number+" "+noun) + s.after
}

func (s statement) rule() Rule {
	main, names := s.contracts[0][0], s.subjects.list(subjectsOf(s.contracts[0]), s.all())
	verb, everyone := s.verb.one, "Each "+s.subjects.noun
	if len(s.contracts[0]) > 1 {
		verb = s.verb.many
	}
	if s.subjects.noun == "" {
		everyone = "Everybody"
	}
	qualifier, number := main.words()
	var parts []string
	switch limits := s.noun != ""; {
	case !limits && !s.always && s.general():
		parts = []string{s.nobody() + s.but(), s.verb.one, s.before}
	case !limits && s.general():
		parts = []string{everyone + s.but(), "always", s.verb.one, s.before}
	case !limits:
		parts = []string{names, map[bool]string{false: "never", true: "always"}[s.always], verb, s.before}
	case s.general() && s.subjects.noun == "" && main.least == unlimited.least:
		parts = []string{s.nobody() + s.but(), s.verb.one, s.amount("more than ", number)}
	case s.general():
		parts = []string{everyone + s.but(), s.verb.one, s.amount(qualifier, number)}
	case len(s.contracts[0]) > 1:
		parts = []string{names, "each", verb, s.amount(qualifier, number)}
	default:
		parts = []string{names, verb, s.amount(qualifier, number)}
	}
	rule := Rule{Text: strings.TrimSpace(strings.Join(parts, " ")) + s.when + s.otherContracts(qualifier)}
	for _, contract := range s.contracts {
		rule.Constraints = append(rule.Constraints, joined(contract).sources...)
	}
	return rule
}

// otherContracts gives a bare number where it is the same kind of limit as the first.
func (s statement) otherContracts(first string) string {
	var text strings.Builder
	for _, contract := range s.contracts[1:] {
		qualifier, number := contract[0].words()
		fmt.Fprintf(&text, "; for %s, %s%s", s.subjects.list(subjectsOf(contract), s.all()), strings.TrimPrefix(qualifier, first), number)
	}
	return text.String()
}

// sighting names the subjects that kept to the phrase. It says nothing of the others, who may have too.
func (s statement) sighting() Sighting {
	subject := s.nobody() + " " + s.verb.past
	if len(s.exempt) > 0 || !s.general() {
		subject = s.subjects.list(subjectsOf(s.contracts[0]), s.all()) + " never " + s.verb.past
	}
	qualifier, number := s.contracts[0][0].words()
	beyond := map[string]string{"at most ": "more than ", "at least ": "fewer than "}[qualifier]
	sighted := Sighting{Seen: "This has held so far: " + s.rule().Text}
	if strings.TrimSpace(s.noun) != "" {
		sighted.Unit = plural(s.noun) + s.after + map[bool]string{true: " in a row"}[s.stretch]
	}
	if s.noun == "" && !s.always {
		sighted.Seen = strings.TrimSpace(subject+" "+s.before) + s.when
	} else if beyond != "" && len(s.contracts) == 1 {
		sighted.Seen = subject + " " + s.amount(beyond, number) + s.when
	}
	return sighted
}
