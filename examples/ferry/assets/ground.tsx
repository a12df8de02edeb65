<?xml version="1.0" encoding="UTF-8"?>
<tileset name="ground" tilewidth="16" tileheight="16" tilecount="15" columns="15">
 <image source="ground.png" width="240" height="16"/>
 <tile id="7"><properties><property name="solid" type="bool" value="true"/></properties><animation><frame tileid="7" duration="700"/><frame tileid="8" duration="700"/></animation></tile>
 <tile id="8"><properties><property name="solid" type="bool" value="true"/></properties><animation><frame tileid="8" duration="700"/><frame tileid="7" duration="700"/></animation></tile>
 <tile id="9"><properties><property name="solid" type="bool" value="true"/></properties></tile>
 <tile id="10"><properties><property name="solid" type="bool" value="true"/></properties></tile>
 <tile id="11"><properties><property name="solid" type="bool" value="true"/></properties></tile>
 <tile id="12"><properties><property name="solid" type="bool" value="true"/></properties></tile>
 <tile id="13"><properties><property name="solid" type="bool" value="true"/></properties></tile>
 <tile id="14"><properties><property name="solid" type="bool" value="true"/></properties></tile>
</tileset>
