<?xml version='1.0' encoding='UTF-8'?>
<tileset version="1.8" name="things" tilewidth="32" tileheight="32" tilecount="66" columns="6" objectalignment="bottom">
 <image source="things.png" width="192" height="352" />
 <tile id="0" type="Start" />
 <tile id="6" type="Coin">
  <animation>
   <frame tileid="6" duration="130" />
   <frame tileid="7" duration="130" />
   <frame tileid="8" duration="130" />
   <frame tileid="9" duration="130" />
  </animation>
 </tile>
 <tile id="12" type="Walker">
  <animation>
   <frame tileid="12" duration="140" />
   <frame tileid="13" duration="140" />
   <frame tileid="14" duration="140" />
   <frame tileid="15" duration="140" />
  </animation>
 </tile>
 <tile id="18" type="Flyer">
  <animation>
   <frame tileid="18" duration="60" />
   <frame tileid="19" duration="60" />
   <frame tileid="20" duration="60" />
   <frame tileid="21" duration="60" />
  </animation>
 </tile>
 <tile id="24" type="Flyer">
  <animation>
   <frame tileid="24" duration="90" />
   <frame tileid="25" duration="90" />
   <frame tileid="26" duration="90" />
   <frame tileid="27" duration="90" />
  </animation>
 </tile>
 <tile id="30" type="Crate" />
 <tile id="36" type="Lift" />
 <tile id="42" type="Spring" />
 <tile id="48" type="Checkpoint" />
 <tile id="54" type="Sign" />
 <tile id="60" type="Goal">
  <animation>
   <frame tileid="60" duration="130" />
   <frame tileid="61" duration="130" />
   <frame tileid="62" duration="130" />
   <frame tileid="63" duration="130" />
   <frame tileid="64" duration="130" />
   <frame tileid="65" duration="130" />
  </animation>
 </tile>
</tileset>