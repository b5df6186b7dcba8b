module elicit

go 1.26.0

require (
	github.com/goccy/go-json v0.12.0
	golang.org/x/text v0.44.0
)

require (
	github.com/agnivade/levenshtein v1.2.1 // indirect
	go.yaml.in/yaml/v3 v3.0.6 // indirect
)
