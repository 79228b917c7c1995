language-name = 한국어

## Around a page

page-name = Conjugate
page-tagline = 데이터로 직접 따라가는 정확한 베이즈 추론. 모든 그림과 표는 강의 자료에 그대로 넣을 수 있다.
page-site = 사이트
page-contents = 차례
page-order = 읽는 순서
page-previous = 이전
page-next = 다음

## On a page

page-figure-number = 그림 { $number }.
page-table-number = 표 { $number }.
page-table = 표
page-solution = 풀이
page-other-results = 나머지 결과
page-warning = 주의.
page-advice = 대처 방법.
page-passed = 검산 통과.
page-failed = 검산 실패.
page-undecided = 검산 보류.
page-model = 모델 점검.
page-colophon = 이 페이지를 만든 방법
page-files = 파일

## Embedding

page-embed = 퍼가기
page-copy = HTML 복사
page-copied = 복사했다.
page-refused = 브라우저가 복사를 막았다. 선택된 내용을 직접 복사하면 된다.
page-slide = 슬라이드
page-open = 전체 페이지 열기
page-interactive = 전체 페이지에서 슬라이더 움직여 보기
page-no-font = 설치된 글꼴에 없는 글자({ $letters })가 있어 PNG 파일 { $count }개를 만들지 않았다. 페이지와 SVG 파일은 모두 만들었다. 이 글자가 든 글꼴(한글은 Noto Sans CJK, Debian에서는 fonts-noto-cjk)을 설치하고 다시 빌드하면 된다.
page-lab = 이 데이터로 실습실 열기
