<?xml version="1.0" encoding="UTF-8"?>
<xml><records>
<record>
  <contributors><authors><author><style face="normal">Müller, Jürgen</style></author><author><style face="normal">Okafor, Ada</style></author></authors></contributors>
  <titles><title><style face="normal">Coral reefs recover faster near seagrass</style></title><secondary-title><style face="normal">Marine Ecology</style></secondary-title></titles>
  <dates><year><style face="normal">2021</style></year></dates><electronic-resource-num><style face="normal">10.1234/reef.2021</style></electronic-resource-num>
  <abstract><style face="normal">We followed 48 reefs for ten years after bleaching. Cover came back 35% faster where seagrass grew within 2 km, and the effect held for p&lt;0.05 in both regions. Protecting meadows may be the cheapest way to help a reef.</style></abstract>
</record>
<record>
  <contributors><authors><author><style face="normal">van der Berg, Anna</style></author><author><style face="normal">Li, Wei</style></author><author><style face="normal">García, José</style></author></authors></contributors>
  <titles><title><style face="normal">Sparse attention, revisited: what "long" contexts need</style></title><secondary-title><style face="normal">Learning Systems</style></secondary-title></titles>
  <dates><year><style face="normal">2023</style></year></dates><electronic-resource-num><style face="normal">10.1234/attn.2023</style></electronic-resource-num>
  <abstract><style face="normal">Long inputs make attention costly; most of its weights are near zero. We keep one block in eight, chosen by a small router, and match the dense model on three tasks. Training costs $5 to $20 a run.</style></abstract>
</record>
<record>
  <contributors><authors><author><style face="normal">O'Neill, Siobhán</style></author></authors></contributors>
  <titles><title><style face="normal">Sleep and recall in naïve learners</style></title><secondary-title><style face="normal">Memory Research</style></secondary-title></titles>
  <dates><year><style face="normal">1998</style></year></dates><electronic-resource-num><style face="normal">10.1234/sleep.1998</style></electronic-resource-num>
  <abstract><style face="normal">Students who slept after a lesson recalled more words than those who stayed awake. The gain lasted a week, and did not depend on the hour of the lesson. We discuss what this means for R&amp;D in schools.</style></abstract>
</record>
</records></xml>
