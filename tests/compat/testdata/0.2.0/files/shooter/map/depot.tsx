<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="depot" tilewidth="16" tileheight="16" tilecount="18" columns="6">
 <image source="depot.png" width="96" height="48"/>
 <tile id="9" type="crate"/>
 <tile id="10" type="cracked"/>
 <tile id="12" type="medkit"/>
 <tile id="13" type="ricochet"/>
 <tile id="14" type="bomb"/>
</tileset>
