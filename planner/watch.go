package planner

// Watch says what the watcher may do for a group.
type Watch struct{}

func (w *Watch) validate(*Invalid) {}
