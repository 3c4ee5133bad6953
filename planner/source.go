package planner

// Source names a Flink source class.
type Source string

// The Flink sources that can be predicted. They differ on a restore from state.
const (
	KafkaSource  Source = "KafkaSource"
	LegacySource Source = "FlinkKafkaConsumer"
)

// validateFlink checks the fields that only Flink has.
func (g *Group) validateFlink(strategy Strategy, bad *Invalid) {
	switch {
	case strategy != Flink && g.Parallelism != nil:
		bad.Add("parallelism", "is for the flink strategy; %s needs consumers", strategy)
	case strategy != Flink:
	case g.Parallelism == nil:
		bad.Add("parallelism", "is required for the flink strategy, in place of consumers")
	case *g.Parallelism < 1 || *g.Parallelism > MaxParallelism:
		bad.Add("parallelism", "must be from 1 to %d, not %d", MaxParallelism, *g.Parallelism)
	case len(g.Consumers) > 0:
		bad.Add("consumers", "cannot be set for the flink strategy: parallelism gives the subtasks")
	}
	if g.Source != "" && g.Source != KafkaSource && g.Source != LegacySource {
		bad.Add("source", "must be %s or %s, not %q", KafkaSource, LegacySource, g.Source)
	}
}
