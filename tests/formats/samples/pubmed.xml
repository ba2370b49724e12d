<?xml version="1.0" encoding="UTF-8"?>
<PubmedArticleSet>
<PubmedArticle><MedlineCitation><PMID>90000001</PMID><Article>
  <Journal><JournalIssue><PubDate><Year>2021</Year></PubDate></JournalIssue><Title>Marine Ecology</Title></Journal>
  <ArticleTitle>Coral reefs recover faster near <i>seagrass</i></ArticleTitle>
  <Abstract><AbstractText>We followed 48 reefs for ten years after bleaching.</AbstractText><AbstractText>Cover came back 35% faster where seagrass grew within 2 km, and the effect held for p&lt;0.05 in both regions. Protecting meadows may be the cheapest way to help a reef.</AbstractText></Abstract>
  <AuthorList><Author><LastName>Müller</LastName><ForeName>Jürgen</ForeName></Author><Author><LastName>Okafor</LastName><ForeName>Ada</ForeName></Author></AuthorList>
</Article></MedlineCitation><PubmedData>
  <ArticleIdList><ArticleId IdType="doi">10.1234/reef.2021</ArticleId></ArticleIdList>
  <ReferenceList><Reference><ArticleIdList><ArticleId IdType="doi">10.1234/cited</ArticleId></ArticleIdList></Reference></ReferenceList>
</PubmedData></PubmedArticle>
<PubmedArticle><MedlineCitation><PMID>90000002</PMID><Article>
  <Journal><JournalIssue><PubDate><Year>2023</Year></PubDate></JournalIssue><Title>Learning Systems</Title></Journal>
  <ArticleTitle>Sparse attention, revisited: what "long" contexts need</ArticleTitle>
  <Abstract><AbstractText>Long inputs make attention costly; most of its weights are near zero.</AbstractText><AbstractText>We keep one block in eight, chosen by a small router, and match the dense model on three tasks. Training costs $5 to $20 a run.</AbstractText></Abstract>
  <AuthorList><Author><LastName>van der Berg</LastName><ForeName>Anna</ForeName></Author><Author><LastName>Li</LastName><ForeName>Wei</ForeName></Author><Author><LastName>García</LastName><ForeName>José</ForeName></Author></AuthorList>
</Article></MedlineCitation><PubmedData>
  <ArticleIdList><ArticleId IdType="doi">10.1234/attn.2023</ArticleId></ArticleIdList>
  <ReferenceList><Reference><ArticleIdList><ArticleId IdType="doi">10.1234/cited</ArticleId></ArticleIdList></Reference></ReferenceList>
</PubmedData></PubmedArticle>
<PubmedArticle><MedlineCitation><PMID>90000003</PMID><Article>
  <Journal><JournalIssue><PubDate><Year>1998</Year></PubDate></JournalIssue><Title>Memory Research</Title></Journal>
  <ArticleTitle>Sleep and recall in naïve learners</ArticleTitle>
  <Abstract><AbstractText>Students who slept after a lesson recalled more words than those who stayed awake.</AbstractText><AbstractText>The gain lasted a week, and did not depend on the hour of the lesson. We discuss what this means for R&amp;D in schools.</AbstractText></Abstract>
  <AuthorList><Author><LastName>O'Neill</LastName><ForeName>Siobhán</ForeName></Author></AuthorList>
</Article></MedlineCitation><PubmedData>
  <ArticleIdList><ArticleId IdType="doi">10.1234/sleep.1998</ArticleId></ArticleIdList>
  <ReferenceList><Reference><ArticleIdList><ArticleId IdType="doi">10.1234/cited</ArticleId></ArticleIdList></Reference></ReferenceList>
</PubmedData></PubmedArticle>
</PubmedArticleSet>
