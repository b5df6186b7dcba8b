#!/bin/sh
# Copies the manual into a folder, with the files that it links to. Run it from the root.
set -eu
into=$1

for page in README.md CHANGELOG.md $(find docs -name '*.md'); do
	from=$(dirname "$page")
	for file in "$(basename "$page")" $(grep -o '](\([^):#]*\)[#)]' "$page" | sed 's/^](//; s/.$//'); do
		mkdir -p "$into/$from" "$(dirname "$into/$from/$file")"
		cp -R "$from/$file" "$(dirname "$into/$from/$file")"
	done
done
