## What a table or figure does not show at once

page-scroll = ← 옆으로 밀면 열이 더 있다 →
caption-peers-ends = { $all }개 가운데 가장 높은 { $shown }개와 가장 낮은 { $shown }개만 그렸다.
caption-differing-shares = 범주 { $all }개 가운데 그룹 간 차이가 가장 큰 { $shown }개이다.
caption-extremes = 무작위로 뽑은 { $sampled }행과, 나머지 가운데 가장 동떨어진 { $extreme }행을 나타냈다.
coverage-all = 100%({ $points }개 모두)
closed-form-of-sample = 닫힌 형태({ $rows }행)
caption-grid-of-sample = 검산에는 전체 { $all }행 가운데 { $rows }행만 쓴다. 이 그림은 위의 결과가 아니라 그 행들만의 사후분포로, 닫힌 형태로 구한 곡선과 원본 값으로 계산한 격자점이다.
answer-peaks = { $name }의 분포는 봉우리가 여럿이다({ $peaks } 부근). { $level } 최고밀도 영역은 { $region }이다.
