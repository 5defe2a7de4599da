package main

import "testing"

// The T4 of a g4dn.4xlarge is cheaper than the A10G of a g5.4xlarge, and has less memory.
func TestAPendingPodKeepsItsGPUModel(t *testing.T) {
	pod := deployment("llm", 1, "nodeSelector: {node.kubernetes.io/instance-type: g5.2xlarge}", "nvidia.com/gpu: 1, cpu: 8, memory: 32Gi")
	wantIn(t, askWith[rankingResult](t, pod, "node -").finding("change").Fix, "Set node.kubernetes.io/instance-type to g5.4xlarge in llm")
}
