// Package config fills in settings. Every flag is one, and takes its value from the first of:
// the command line, an ELICIT_* variable, the settings file, the flag's default.
package config

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/adrg/xdg"
	"github.com/spf13/pflag"
	"github.com/spf13/viper"

	"elicit/internal/fault"
)

// DefaultData is the folder that keeps the user's sessions unless they name another.
func DefaultData() string { return filepath.Join(xdg.DataHome, "elicit") }

// DefaultFile is the settings file that is read unless the user names another.
func DefaultFile() string { return filepath.Join(xdg.ConfigHome, "elicit", "config.yaml") }

// Variable is the name of a setting's environment variable.
func Variable(setting string) string {
	return "ELICIT_" + strings.ToUpper(strings.ReplaceAll(setting, "-", "_"))
}

// Origin is where a setting's value came from. A greater origin overrides a lesser.
type Origin int

// The origins.
const (
	Default Origin = iota
	File
	Environment
	CommandLine
)

// Origins tells where each setting of a command came from.
type Origins map[string]Origin

// Given reports whether the user chose the setting's value, by any route.
func (o Origins) Given(setting string) bool { return o[setting] != Default }

// Apply sets each flag that the command line left alone from the environment or the settings file.
// An empty path means the default file, which need not exist. The file may hold any known setting,
// since one file serves every command.
func Apply(flags *pflag.FlagSet, path string, known []string) (Origins, error) {
	store, err := read(path, known)
	if err != nil {
		return nil, err
	}
	origins := Origins{}
	flags.VisitAll(func(flag *pflag.Flag) {
		if err == nil && slices.Contains(known, flag.Name) {
			origins[flag.Name], err = fill(flag, store)
		}
	})
	return origins, err
}

func read(path string, known []string) (*viper.Viper, error) {
	store := viper.NewWithOptions(viper.WithDecoderRegistry(verbatim{}))
	for _, setting := range known {
		store.MustBindEnv(setting, Variable(setting))
	}
	named := path != ""
	if !named {
		path = DefaultFile()
	}
	store.SetConfigFile(path)
	store.SetConfigType("yaml")
	err := store.ReadInConfig()
	if err != nil && (named || !errors.Is(err, fs.ErrNotExist)) {
		return nil, fault.Inputf("cannot read the settings: %v", err).At(path, 0).
			WithHint("a settings file has lines such as `workers: 4`")
	}
	for _, key := range store.AllKeys() {
		if !slices.Contains(known, key) {
			return nil, fault.Inputf("%q is not a setting", key).At(path, 0).
				WithHint("a setting has the name of its flag, without the leading dashes").Suggesting(key, known)
		}
	}
	return store, nil
}

// leadingZeros would make pflag read a number in octal.
var leadingZeros = regexp.MustCompile(`^0+(\d)`)

func fill(flag *pflag.Flag, store *viper.Viper) (Origin, error) {
	if flag.Changed {
		return CommandLine, nil
	}
	if !store.IsSet(flag.Name) {
		return Default, nil
	}
	origin, place := File, store.ConfigFileUsed()
	if variable := Variable(flag.Name); os.Getenv(variable) != "" {
		origin, place = Environment, variable
	}
	value := store.GetString(flag.Name)
	if _, isList := store.Get(flag.Name).([]any); isList {
		list := store.GetStringSlice(flag.Name)
		if target, takesList := flag.Value.(pflag.SliceValue); takesList {
			return origin, target.Replace(list)
		}
		return origin, fault.Inputf("%s takes one value, not a list", flag.Name).At(place, 0)
	}
	if strings.Contains(flag.Value.Type(), "int") {
		value = leadingZeros.ReplaceAllString(value, "$1")
	}
	if err := flag.Value.Set(value); err != nil {
		return origin, fault.Inputf("%q is not a valid %s for %s", value, flag.Value.Type(), flag.Name).At(place, 0)
	}
	return origin, nil
}
