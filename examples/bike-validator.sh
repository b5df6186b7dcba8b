#!/bin/sh
# Judges a bicycle, given as JSON on standard input: exit 0 if it can be built, 10 if not.
# An option that is not chosen yet breaks no rule.
order=$(tr -d ' \t\r\n')

has() {
	case $order in
	*"\"$1\":\"$2\""*) return 0 ;;
	*) return 1 ;;
	esac
}

has motor with && has battery without && exit 10
has battery with && has lights without && exit 10
has frame carbon && has rack with && exit 10
has brakes rim && has motor with && exit 10
has brakes rim && { has tyres gravel || has tyres studded; } && exit 10
exit 0
