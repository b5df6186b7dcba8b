// Package model holds variables, constraints and CP-nets, and reads and writes their files.
package model

// A ProblemSpec is a problem as its file states it, and as a log stores it.
type ProblemSpec struct {
	Name     string   `json:"name,omitempty"`
	Language []string `json:"language,omitempty"`
	Known    []string `json:"known,omitempty"`
}
