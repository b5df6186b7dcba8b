// Package simulation tests the coordinator's core, the workers' protocol and the real learners together,
// in virtual time. One seed decides every delay, loss and crash, so a failure can be run again:
//
//	go test ./coordinator/simulation -schedules 10000
//	go test ./coordinator/simulation -run 'Schedules' -first 1234 -schedules 1
//	go test ./coordinator/simulation -run '^$' -bench SpeedUp
package simulation
