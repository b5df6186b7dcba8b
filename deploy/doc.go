// Package deploy holds the files that run Elicit as a service, and the tests that check them.
package deploy
