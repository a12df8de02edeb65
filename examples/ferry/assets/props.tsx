<?xml version="1.0" encoding="UTF-8"?>
<tileset name="props" tilewidth="80" tileheight="64" tilecount="9" columns="0">
 <tile id="0"><image source="shop.png" width="80" height="64"/><objectgroup><object id="1" x="2" y="24" width="76" height="40"/></objectgroup></tile>
 <tile id="1"><image source="cottage.png" width="64" height="64"/><objectgroup><object id="1" x="2" y="24" width="60" height="40"/></objectgroup></tile>
 <tile id="2"><image source="tree.png" width="32" height="42"/><objectgroup><object id="1" x="11" y="36" width="10" height="6"/></objectgroup></tile>
 <tile id="3"><image source="boat.png" width="48" height="20"/></tile>
 <tile id="4"><image source="lamp.png" width="10" height="30"/><objectgroup><object id="1" x="2" y="26" width="6" height="4"/></objectgroup></tile>
 <tile id="5"><image source="barrel.png" width="14" height="18"/><objectgroup><object id="1" x="2" y="10" width="10" height="8"/></objectgroup></tile>
 <tile id="6"><image source="counter.png" width="80" height="18"/><objectgroup><object id="1" x="2" y="6" width="76" height="12"/></objectgroup></tile>
 <tile id="7"><image source="shelf.png" width="32" height="34"/><objectgroup><object id="1" x="2" y="22" width="28" height="12"/></objectgroup></tile>
 <tile id="8"><image source="rug.png" width="48" height="28"/></tile>
</tileset>
