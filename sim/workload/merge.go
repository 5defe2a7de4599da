package workload

// Merge adds all of another set, renaming the items whose names are taken.
func (s *Set) Merge(other *Set) {
	names, renamed := NewNames(s), map[string]string{}
	for _, items := range [][]Item{other.Items, other.Daemons} {
		for i := range items {
			old := items[i].Name
			items[i].Name = names.Take(old, items[i].Team)
			renamed[old] = items[i].Name
		}
	}
	for i := range other.Items {
		for _, apart := range other.Items[i].Placement.Apart {
			for j, name := range apart.Others {
				apart.Others[j] = renamed[name]
			}
		}
	}
	s.Files = append(s.Files, other.Files...)
	s.AddItems(other.Items)
	s.Daemons = append(s.Daemons, other.Daemons...)
	s.Pools = append(s.Pools, other.Pools...)
	s.Nodes = append(s.Nodes, other.Nodes...)
	s.Commitments = append(s.Commitments, other.Commitments...)
	s.Clusters = append(s.Clusters, other.Clusters...)
	s.Notes = append(s.Notes, other.Notes...)
	s.AddSkips(other.Skipped)
}
