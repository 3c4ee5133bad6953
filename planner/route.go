package planner

// Route is a class of producer with partitions of its own.
type Route struct {
	Name   string  `json:"name"`
	Weight float64 `json:"weight"`
	// The route's partitions. Left out, they are shared out by weight.
	Partitions []int `json:"partitions,omitempty"`
}

func (t *Topic) validateRoutes(string, *Invalid) {}

// compileRoutes fills PartitionPool when a consumer names routes.
func (m *Model) compileRoutes(*Invalid) {}
