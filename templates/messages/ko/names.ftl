## Models

model-beta-bernoulli = 예/아니요 결과로 추정한 확률
model-beta-binomial = 시행 횟수와 성공 횟수로 추정한 확률
model-beta-geometric = 첫 성공까지의 실패 횟수로 추정한 확률
model-beta-negative-binomial = 정해진 성공 횟수까지의 실패 횟수로 추정한 확률
model-gamma-poisson = 계수 데이터로 추정한 발생률
model-dirichlet-categorical = 범주 데이터로 추정한 비율
model-choices = 복수 응답의 선택 비율
model-dirichlet-multinomial = 범주별 도수로 추정한 비율
model-gamma-exponential = 대기 시간으로 추정한 발생률
model-gamma-weibull = Weibull 수명 데이터로 추정한 발생률
model-gamma-gamma = Gamma 데이터로 추정한 발생률
model-gamma-inverse-gamma = inverse-Gamma 데이터로 추정한 척도 모수
model-gamma-pareto = Pareto 꼬리의 형상 모수
model-gamma-laplace = Laplace 데이터로 추정한 감쇠율
model-pareto-uniform = Uniform 데이터로 추정한 최댓값
model-normal-normal = 관측 잡음을 알 때의 평균
model-normal-variance = 평균을 알 때의 분산
model-normal = 평균과 관측 잡음
model-log-normal = 로그값의 평균과 관측 잡음
model-regression = 베이즈 선형 회귀

## Parameters

parameter-p = 발생 확률
parameter-rate = 발생률
parameter-mean = 평균
parameter-mu = 로그값의 평균
parameter-sigma = 관측 잡음 σ
parameter-variance = 분산
parameter-shape = 형상 모수
parameter-scale = 척도 모수
parameter-maximum = 최댓값
parameter-intercept = 절편
weight-of = { $name } 가중치
share-of = ‘{ $name }’ 비율

## Priors

prior-jeffreys = Jeffreys
prior-reference = 준거(reference)
prior-empirical = empirical Bayes
prior-default = 기본 사전분포
prior-flat = 평평한 사전분포
mixture = 혼합분포

## The coverage experiment's methods

method-plug-in = 최소제곱 플러그인
method-true-noise = 베이즈, σ = { $sigma } (참값)
method-small-noise = 베이즈, σ = { $sigma } (너무 작음)
method-empirical = empirical Bayes
method-prior-draws = 베이즈, 사전분포에서 뽑은 곡선

## What made a page

fact-data = 데이터
fact-rows = 사용한 행
fact-model = 모델
fact-prior = 사전분포
fact-version = 버전
