<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="things" tilewidth="16" tileheight="16" tilecount="40" columns="8">
 <image source="things.png" width="128" height="80" />
 <tile id="8" type="monster" />
 <tile id="12" type="hopper" />
 <tile id="16" type="bat" />
 <tile id="20" type="spitter" />
 <tile id="24" type="gem" />
 <tile id="28" type="heart" />
 <tile id="30" type="ball" />
 <tile id="31" type="spikes" />
 <tile id="32" type="checkpoint" />
 <tile id="35" type="spring" />
</tileset>
