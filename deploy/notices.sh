#!/bin/sh
# Prints the licences and notices of all that the binary contains, for the GOOS and GOARCH in force. Run it from the root.
set -eu

notice() {
	printf '\n======== %s\n\n' "$1"
	cat "$2"
}

echo "Elicit contains the following software."
notice "Go $(go env GOVERSION)" "$(go env GOROOT)/LICENSE"
# A package may have a licence of its own, beside its module's.
go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}}@{{.Version}} {{.Dir}}{{"\n"}}{{.Path}}@{{.Version}} {{$.Dir}}{{end}}{{end}}' ./cmd/elicit |
	sort -u | while read -r module folder; do
	find "$folder" -maxdepth 1 -type f ! -name '*.go' \( -iname 'licen[cs]e*' -o -iname 'copying*' -o -iname 'notice*' -o -iname 'patents*' \) |
		sort | while read -r file; do notice "$module: ${file##*/}" "$file"; done
done
