<problem short-name="polygon">
  <judging>
    <testset name="tests">
      <time-limit>1000</time-limit>
      <memory-limit>268435456</memory-limit>
      <input-path-pattern>tests/%02d</input-path-pattern>
      <answer-path-pattern>tests/%02d.a</answer-path-pattern>
      <tests><test group="1" points="20"/></tests>
    </testset>
  </judging>
  <assets>
    <checker><source path="check.sh"/></checker>
    <solutions>
      <solution tag="main"><source path="solutions/add.cpp" type="cpp.g++17"/></solution>
    </solutions>
  </assets>
</problem>
