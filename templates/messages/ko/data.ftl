## Warnings about how the data were read.

warning-duplicate-data = 같은 데이터가 두 번 들어 있다({ $earlier }, { $value }). 그 행들을 두 번 세었으므로 구간이 지나치게 좁다.
advice-duplicate-data = 서로 다른 관측이 우연히 같은 경우가 아니라면 하나를 뺀다.

warning-other-labels = { $file }에서 “{ $success }” 이외의 레이블 { $value }가지를 모두 ‘아니요’로 세었다: { $labels }.
advice-other-labels = 무응답을 뜻하는 레이블은 --missing 옵션으로 지정한다. 머리글 아래의 설명 문구라면 --first-line 옵션을 쓴다.

warning-unused-success = 사용한 열 가운데 예/아니요를 담은 열이 없어 --success { $value } 옵션은 아무 효과가 없었다.
advice-unused-success = 이 옵션을 빼거나 모델과 열을 다시 확인한다.

warning-group-skipped = 이 그룹은 행 { $value }개만으로는 추정할 수 없어 모든 결과에서 제외했다({ $cause }).
advice-group-skipped = 데이터를 더 모으거나 --prior 옵션으로 적분 가능한 사전분포를 준다.
