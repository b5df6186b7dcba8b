package main

import (
	"elicit/config"
	"elicit/internal/fault"
)

// oneOf returns the setting that the user chose among some that exclude each other, or "" for none.
// The command line overrides a variable, and a variable the file.
func (a *app) oneOf(settings ...string) (string, error) {
	chosen, rival := "", ""
	for _, name := range settings {
		switch origin := a.origins[name]; {
		case origin > a.origins[chosen]:
			chosen, rival = name, ""
		case origin == a.origins[chosen] && chosen != "":
			rival = name
		}
	}
	if rival != "" {
		return "", fault.Inputf("--%s and --%s exclude each other", chosen, rival).WithHint("leave one out")
	}
	return chosen, nil
}

// refuse rejects flags that have no meaning here, and says why. It lets variables and the settings file
// pass, since they serve every command.
func (a *app) refuse(why string, flags ...string) error {
	for _, name := range flags {
		if a.origins[name] == config.CommandLine {
			return fault.Inputf("--%s %s", name, why).WithHint("leave it out")
		}
	}
	return nil
}

// within checks a number's range, bounds included.
func within(flag string, value, least, most int) error {
	if value < least || value > most {
		return fault.Inputf("--%s is %d", flag, value).WithHint("give a number from %d to %d", least, most)
	}
	return nil
}
