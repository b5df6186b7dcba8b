package prior

import "math"

// A regression is Bayesian logistic regression, learned one example at a time by an extended Kalman
// filter. Keeping the whole covariance lets it learn from a few dozen examples, with no rate to tune.
type regression struct {
	weights    features
	covariance [featureCount]features
}

func newRegression() regression {
	var r regression
	for i, belief := range priorWeights {
		r.weights[i], r.covariance[i][i] = belief.weight, belief.spread*belief.spread
	}
	return r
}

func (r *regression) predict(x *features) float64 { return logistic(dot(&r.weights, x)) }

// update learns from an outcome, 0 or 1, that was predicted to be 1 with chance p. It counts as much as weight.
func (r *regression) update(x *features, p, outcome, weight float64) {
	const nothingNew = 1e-4
	if math.Abs(outcome-p) < nothingNew {
		return
	}
	var gain features
	for i := range gain {
		gain[i] = dot(&r.covariance[i], x)
	}
	variance := dot(&gain, x)
	// A surprise moves the prediction far, so the curvature is taken part of the way there.
	moved := logistic(logit(p) + weight*(outcome-p)*variance/(1+variance/4)/2)
	curvature := weight * moved * (1 - moved)
	damping := 1 / (1 + curvature*variance)
	for i := range gain {
		r.weights[i] += gain[i] * weight * (outcome - p) * damping
		shrink := gain[i] * curvature * damping
		for j := range gain {
			r.covariance[i][j] -= shrink * gain[j]
		}
	}
}

func dot(a, b *features) float64 {
	sum := 0.0
	for i := range a {
		sum += a[i] * b[i]
	}
	return sum
}
