package controller

import (
	"fmt"
	"slices"
)

// Flaw is a mistake that the controller makes on purpose. The zero value is none.
type Flaw string

const (
	// MissingOwns leaves the Service unwatched.
	MissingOwns Flaw = "missing-owns"
	// GenerationFilter drops every event with no new generation, and a ConfigMap has none.
	GenerationFilter Flaw = "generation-filter"
	// IgnoredConflict counts on another event after a status Conflict, and filters that event out.
	IgnoredConflict Flaw = "ignored-conflict"
	// StatusTimestamp writes the time into status, which wakes the controller again.
	StatusTimestamp Flaw = "status-timestamp"
)

// Flaws lists the values of --flaw.
var Flaws = []Flaw{MissingOwns, GenerationFilter, IgnoredConflict, StatusTimestamp}

// Set parses a flag's value.
func (f *Flaw) Set(name string) error {
	if !slices.Contains(Flaws, Flaw(name)) {
		return fmt.Errorf("choose one of %v", Flaws)
	}
	*f = Flaw(name)
	return nil
}
