<?xml version="1.0" encoding="UTF-8"?>
<tileset name="rocks" tilewidth="4" tileheight="4">
 <image source="rocks.png"/>
 <tile id="0">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="1">
  <objectgroup>
   <object x="0" y="4">
    <polygon points="0,0 4,0 4,-4"/>
   </object>
  </objectgroup>
 </tile>
 <tile id="3" type="Lamp">
  <properties>
   <property name="glows" type="bool" value="true"/>
   <property name="watts" type="int" value="10"/>
  </properties>
  <animation>
   <frame tileid="3" duration="100"/>
   <frame tileid="2" duration="100"/>
  </animation>
 </tile>
</tileset>
