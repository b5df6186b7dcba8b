package utility

import (
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/lapack/lapack64"
)

// A Normal is a distribution of weights. Its precision is the inverse of its covariance.
type Normal struct{ Mean, Precision []float64 }

// Prior gives each of so many weights a mean of 0 and this standard deviation.
func Prior(size int, scale float64) Normal {
	prior := Normal{make([]float64, size), make([]float64, size*size)}
	for i := range size {
		prior.Precision[i*size+i] = 1 / (scale * scale)
	}
	return prior
}

// symmetric views a square matrix, of which only the upper triangle is read.
func symmetric(matrix []float64) blas64.Symmetric {
	n := int(math.Round(math.Sqrt(float64(len(matrix)))))
	return blas64.Symmetric{Uplo: blas.Upper, N: n, Stride: n, Data: matrix}
}

func vector(numbers []float64) blas64.Vector {
	return blas64.Vector{N: len(numbers), Inc: 1, Data: numbers}
}

// times multiplies a symmetric matrix by a vector.
func times(matrix, numbers []float64) []float64 {
	product := make([]float64, len(numbers))
	blas64.Symv(1, symmetric(matrix), vector(numbers), 0, vector(product))
	return product
}

// square is the quadratic form of a symmetric matrix.
func square(matrix, numbers []float64) (sum float64) {
	n := len(numbers)
	for i, x := range numbers {
		sum += x * (2*floats.Dot(matrix[i*n+i:][:n-i], numbers[i:]) - matrix[i*n+i]*x)
	}
	return sum
}

// Inverse inverts a covariance or a precision.
func Inverse(matrix []float64) ([]float64, error) {
	inverse := symmetric(slices.Clone(matrix))
	factor, ok := lapack64.Potrf(inverse)
	if !ok {
		return nil, errors.New("a covariance is not positive definite")
	}
	lapack64.Potri(factor)
	for i := range inverse.N {
		for j := range i {
			inverse.Data[i*inverse.N+j] = inverse.Data[j*inverse.N+i]
		}
	}
	return inverse.Data, nil
}

// A Step is Newton's, from some weights towards the most probable ones.
type Step struct {
	// LogPosterior is up to a constant, and Gain is how much the step should add to it.
	LogPosterior, Gain float64
	Direction          []float64
	// Precision is the curvature of the log-posterior, in its upper triangle.
	Precision []float64
}

func (os Observations) logPosterior(prior Normal, weights []float64) float64 {
	return os.LogLikelihood(weights) - square(prior.Precision, floats.SubTo(make([]float64, len(weights)), weights, prior.Mean))/2
}

// Step expands the log-posterior about some weights. It is concave, so a small gain shows that they are the most probable.
func (os Observations) Step(prior Normal, weights []float64) Step {
	pull := floats.SubTo(make([]float64, len(weights)), prior.Mean, weights)
	gradient := times(prior.Precision, pull)
	logPrior := -floats.Dot(pull, gradient) / 2
	s := Step{Precision: slices.Clone(prior.Precision), Gain: math.Inf(1), Direction: make([]float64, len(weights))}
	s.LogPosterior = logPrior + os.expand(weights, gradient, s.Precision)
	if factor, ok := lapack64.Potrf(symmetric(slices.Clone(s.Precision))); ok {
		copy(s.Direction, gradient)
		lapack64.Potrs(factor, blas64.General{Rows: len(weights), Cols: 1, Stride: 1, Data: s.Direction})
		s.Gain = floats.Dot(gradient, s.Direction) / 2
	}
	return s
}

// Mode finds the most probable weights, to within a gain. It starts from the given ones, and returns the last step too.
func (os Observations) Mode(prior Normal, start []float64, within float64) ([]float64, Step) {
	const mostSteps, shortest = 100, 1e-6
	weights := append(slices.Clone(start), prior.Mean[len(start):]...)
	step := os.Step(prior, weights)
	for steps := 0; step.Gain > within && steps < mostSteps; steps++ {
		next := make([]float64, len(weights))
		for length := 1.0; length > shortest; length /= 2 {
			floats.AddScaledTo(next, weights, length, step.Direction)
			if os.logPosterior(prior, next) >= step.LogPosterior {
				break
			}
		}
		weights, step = next, os.Step(prior, next)
	}
	return weights, step
}
