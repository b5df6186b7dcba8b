// Package faults tests real processes on a three-node NATS cluster, while it kills and pauses them
// and cuts the links between them. A seed chooses the problem and the faults.
//
//	go test -tags integration ./coordinator/faults -v -runs 200 -parallel 4 -timeout 0
package faults
