## Models

model-beta-bernoulli = A proportion, from yes-or-no outcomes
model-beta-binomial = A proportion, from successes out of trials
model-beta-geometric = A probability, from failures before the first success
model-beta-negative-binomial = A probability, from failures before a set number of successes
model-gamma-poisson = A rate, from counts
model-dirichlet-categorical = Shares, from labels
model-choices = Shares, from lists of choices
model-dirichlet-multinomial = Shares, from counts by category
model-gamma-exponential = A rate, from waiting times
model-gamma-weibull = A rate, from Weibull lifetimes
model-gamma-gamma = A rate, from Gamma data
model-gamma-inverse-gamma = A scale, from inverse-Gamma data
model-gamma-pareto = The shape of a Pareto tail
model-gamma-laplace = A rate, from Laplace data
model-pareto-uniform = A maximum, from uniform data
model-normal-normal = A mean, with known noise
model-normal-variance = A variance, about a known mean
model-normal = A mean and its noise
model-log-normal = The mean and noise of a logarithm
model-regression = Bayesian linear regression

## Parameters

parameter-p = proportion
parameter-rate = rate
parameter-mean = mean
parameter-mu = mean of the logarithm
parameter-sigma = noise sd σ
parameter-variance = variance
parameter-shape = shape
parameter-scale = scale
parameter-maximum = maximum
parameter-intercept = intercept
weight-of = coefficient of { $name }
share-of = share of “{ $name }”

## Priors

prior-jeffreys = Jeffreys
prior-reference = reference
prior-empirical = empirical Bayes
prior-default = the default prior
prior-flat = a flat prior
mixture = a mixture

## The coverage experiment's methods

method-plug-in = least squares, plug-in
method-true-noise = Bayes, σ = { $sigma } (true)
method-small-noise = Bayes, σ = { $sigma } (too small)
method-empirical = empirical Bayes
method-prior-draws = Bayes, on curves from the prior

## What made a page

fact-data = Data
fact-rows = Rows used
fact-model = Model
fact-prior = Prior
fact-version = Version
